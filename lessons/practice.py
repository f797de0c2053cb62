"""Endless exercises. Each depends only on the seed, its kind and its number."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from paizhuo.engine import Event, NotationError, five_elements, four_colours
from paizhuo.engine.five_elements.rules import NATURAL, PLAIN, plays
from paizhuo.engine.four_colours.cards import COLOURS, FACES, GENERALS, HAND_SIZE, in_order
from paizhuo.engine.four_colours.melds import MIXED
from paizhuo.engine.game import tidy
from paizhuo.lessons.exercises import Exercise
from paizhuo.lessons.judge import played_out
from paizhuo.lessons.scene import Scene

_HAND = 7
"""Five Elements cards in hand: even a full house then leaves two, and so needs no alarm."""
_WAIT_OPTIONS = 6


class _Unsuitable(Exception):
    """The chance position makes no good exercise, and another must be drawn."""


def _exercise(kind: str, rule: str, terms: Mapping[str, Any] = {}, /, **fields: Any) -> Exercise:
    task, hint = Event(f"exercise.task.{kind}", terms), Event(f"exercise.hint.{kind}")
    return Exercise(id=f"practice-{kind}", rule=rule, task=task, hint=hint, **fields)


def _run(rng: Random, length: int) -> str:
    """A card turned up, and some plays after it."""
    words = [rng.choice(five_elements.ELEMENTS)]
    state, settings = PLAIN[words[0]], five_elements.GAME.settings()
    weights = {"wild": 1, "taiji": 2, "full-house": 0.5, "insult": 9}
    for _ in range(length):
        options = plays(state.facing)
        (play,) = rng.choices(options, [weights.get(option.kind, 5) for option in options])
        state = state.after(play, settings)
        words.append(str(play.move))
        if play.kind in ("taiji", "full-house") and rng.random() < 0.7:
            break
    return " ".join(words)


def _facing(rng: Random) -> tuple[dict[str, Any], five_elements.View]:
    hand = " ".join(rng.sample(five_elements.GAME.deck, _HAND))
    position: dict[str, Any] = {"hands": [hand, 6, 6, 6], "run": _run(rng, rng.randrange(4))}
    return position, five_elements.position(**position).view(0)


def _answer(rng: Random) -> Exercise:
    position, view = _facing(rng)
    playable = any(move.cards for move in view.moves)
    if not playable and rng.random() < 0.7:
        raise _Unsuitable
    goal = ("!challenge", "!penalty" if playable else "penalty")
    return _exercise("answer", "five-elements.last-resort", position=position, goal=goal)


def _pot(rng: Random) -> Exercise:
    position: dict[str, Any] = {"hands": [5, 5, 5, 5], "run": _run(rng, rng.randrange(2, 6))}
    if not five_elements.position(**position).view(0).pot and rng.random() < 0.8:
        raise _Unsuitable
    return _exercise("pot", "five-elements.pot", position=position, ask="pot", covered=True)


def _bluff(rng: Random) -> Exercise:
    position, view = _facing(rng)
    wanted = rng.random() < 0.4
    moves = [move for move in view.moves if move.cards and view.kind(move) not in NATURAL]
    moves = [move for move in moves if bool(view.bluff(move)) == wanted]
    if not moves:
        raise _Unsuitable
    move = rng.choice(moves)
    return _exercise(
        "bluff",
        "five-elements.last-resort",
        {"play": view.label(move)},
        position=position,
        then=(f"0 {move}", "1 challenge"),
        ask="happens caught",
    )


def _meld(rng: Random) -> tuple[str, ...]:
    face = rng.choice(FACES)
    if rng.random() < 0.5:
        return rng.choice(MIXED)[1]
    return (face,) * (rng.choice((1, 1, 1, 4)) if face in GENERALS else rng.choice((2, 2, 3, 3, 4)))


def _ready(rng: Random) -> tuple[str, str]:
    """Twenty cards in notation, and a card that makes them a win."""
    melds: list[tuple[str, ...]] = []
    while sum(map(len, melds)) <= HAND_SIZE:
        melds.append(_meld(rng))
    (*rest, card), *others = (rng.sample(meld, len(meld)) for meld in melds)
    laid = [meld for meld in others[: rng.randrange(4)] if len(meld) != 2]
    for meld in laid:
        others.remove(meld)
    held = [*rest, *(face for meld in others for face in meld)]
    line = " ".join([*(f"[{' '.join(meld)}]" for meld in laid), *held])
    if not four_colours.score(f"{line} + {card}").win:
        raise _Unsuitable
    return line, card


def _hu(rng: Random) -> Exercise:
    line, card = _ready(rng)
    position = {"hands": [line, "?", "?", "?"], "drawn": card}
    return _exercise(
        "hu", "four-colours.hu", {"card": card}, position=position, then=("0 win",), ask="hu"
    )


def _wait(rng: Random) -> Exercise:
    line, card = _ready(rng)
    # A drawn general binds its drawer, and often wins by itself: neither makes a good question.
    faces = [face for face in FACES if face not in GENERALS and line.count(face) < 4]
    if card not in faces:
        raise _Unsuitable
    near = [face for face in faces if face != card and (face in line or face[1] == card[1])]
    options = in_order([card, *rng.sample(near, min(len(near), _WAIT_OPTIONS - 1))])
    position = {"hands": [line, "?", "?", "?"], "turn": 3, "to_discard": True}
    return _exercise("wait", "four-colours.win", position=position, ask=f"wait {' '.join(options)}")


def _priority(rng: Random) -> Exercise:
    colour, *others = rng.sample(COLOURS, len(COLOURS))
    card, *run = (colour + rank for rank in rng.sample("RHC", 3))
    source, drawn = rng.randrange(4), rng.random() < 0.6
    kongs = [f"[{other}{rank * 4}]" for other in others for rank in "AE"]
    hands, calls = [], []
    for seat in range(4):
        near = (seat - source) % 4 <= 1
        call = rng.choice(["pass", "pong", "kong", "win", *["chow"] * 3 * near])
        if seat == source and not drawn:
            call = "pass"
        if call == "win" and kongs:
            hands.append(" ".join([kongs.pop(), kongs.pop(), *run]))
        else:
            needs = {"chow": run, "pong": [card] * 2, "kong": [card] * 3}.get(call, [])
            hands.append(" ".join([*needs, others[0] + "R", others[1] + "H", others[2] + "C"]))
            call = call if needs else "pass"
        if call != "pass":
            calls.append((seat, call))
    if len(calls) < 2:
        raise _Unsuitable
    said = [Event("exercise.task.call", {"seat": seat, "call": call}) for seat, call in calls]
    return _exercise(
        "priority",
        "four-colours.priority",
        {"calls": said},
        position={"hands": hands, "turn": source, "drawn" if drawn else "discarded": card},
        then=tuple(f"{seat} {call}" for seat, call in calls),
        ask="who called",
        told=("drew", "discarded"),
    )


def _settle(rng: Random) -> Exercise:
    seats = rng.choice((2, 3, 4, 4, 4))
    player, asked = rng.randrange(seats), rng.randrange(seats)
    stake, fee = rng.choice((1, 2, 5, 10, 20)), rng.choice((0, 1, 5, 10))
    rules = {"stake": stake, "fee": fee, "foul": stake * rng.choice((5, 10, 20))}
    hands = ["?"] * seats
    position: dict[str, Any] = {"hands": hands, "turn": player, "rules": rules}
    (ending,) = rng.choices(("win", "foul", "drawn"), (6, 3, 1))
    if ending == "win":
        hands[player], position["drawn"] = _ready(rng)
    elif ending == "foul":
        hands[player], position["drawn"] = "rH", "gK"
    else:
        position |= {"drawn": "gH", "left": 0}
    then = (f"{player} {'win' if ending == 'win' else 'pass'}",)
    fields = {"position": position, "then": then, "ask": f"score {asked}", "covered": True}
    reason = played_out(_exercise("settle", "four-colours.settlement", **fields)).view.ending.reason
    terms = {**rules, "seats": seats, "ending": reason, "seat": asked}
    return _exercise("settle", "four-colours.settlement", terms, **fields)


KINDS: Mapping[str, Callable[[Random], Exercise]] = {
    "answer": _answer,
    "pot": _pot,
    "bluff": _bluff,
    "hu": _hu,
    "wait": _wait,
    "priority": _priority,
    "settle": _settle,
}
MIXTURES = {"mixed": tuple(KINDS), "elements": tuple(KINDS)[:3], "colours": tuple(KINDS)[3:]}
"""Several kinds in turn."""


def generate(seed: int | str, kind: str, number: int) -> Exercise:
    """The exercise of this number, from 0. A seed's case, width and spacing do not matter."""
    if kind not in KINDS and kind not in MIXTURES:
        raise NotationError("exercise.error.kind", kind=kind, choices=(*MIXTURES, *KINDS))
    rng = Random(f"{''.join(tidy(str(seed)).split())}/{kind}/{number}")
    kinds = MIXTURES.get(kind, (kind,))
    while True:
        try:
            exercise = KINDS[kinds[number % len(kinds)]](rng)
            # Chance may have asked for more copies of a card than there are.
            Scene(exercise)
        except (_Unsuitable, NotationError):
            continue
        return exercise
