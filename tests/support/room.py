"""Pressing a room's or a board's controls without a browser."""

import time
from random import Random

from paizhuo.widgets.scenes.markup import Node


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.04)
    return result


def press(widget, name, *value):
    """Press a control as soon as there is one."""

    def pressed():
        with widget.lock:
            if name not in widget.controls:
                return False
            widget.press(name, *value)
            return True

    until(pressed)


def click_on(widget, name):
    """The message that a page sends for a click on this button, as it was last drawn."""
    [node] = [
        n
        for n in getattr(widget, "scene", widget)._shown.walk()
        if n.attributes.get("data-do") == name
    ]
    return {"do": name, "since": node.attributes["data-since"]}


def fill(widget, **fields):
    for name, value in fields.items():
        press(widget, name, value)


def nodes(widget, name) -> list[Node]:
    """What is on show with this class."""
    everything = widget.tree().walk()
    return [n for n in everything if f"pz-{name}" in n.attributes.get("class", "").split()]


def faces(node):
    """The faces of the cards within a node."""
    classes = (n.attributes.get("class", "").split() for n in node.walk())
    found = [c[8:] for names in classes if "pz-card" in names for c in names if "pz-face-" in c]
    return [face for face in found if not face.startswith("back-")]


def move(room, bot="easy"):
    """If the room offers a move, make a bot's by pressing its cards and its button."""
    with room.lock:
        state = room.table_screen and room.table_screen._state
        if not (state and state.moves and any(c[:5] in ("move:", "card:") for c in room.controls)):
            return False
        chosen = state.game.bot(bot)(state.view, Random(0))
        if f"move:{chosen}" not in room.controls:
            room.press(f"card:{chosen.cards[0]}")
        room.press(f"move:{chosen}")
        return True


def play_hand(*rooms, bot="easy"):
    """Play until every room shows the hand's result."""

    def done():
        for room in rooms:
            move(room, bot)
        return all({"next", "scores"} & set(room.controls) for room in rooms)

    until(done)
