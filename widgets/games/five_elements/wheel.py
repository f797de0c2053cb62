"""The two cycles as one figure: generating round the rim, controlling across the middle."""

from collections.abc import Collection
from math import atan2, cos, degrees, hypot, pi, sin

from paizhuo.engine.five_elements import CONTROLLER, MOTHER
from paizhuo.engine.requests import Face
from paizhuo.widgets.games.five_elements.art import ELEMENTS
from paizhuo.widgets.scenes.markup import Node, flags, h
from paizhuo.widgets.text.words import Words

_RADIUS = 72
_CLEARANCE = 25
_PLACES = {
    element: (_RADIUS * sin(n * 2 * pi / 5), -_RADIUS * cos(n * 2 * pi / 5))
    for n, element in enumerate(("fire", "earth", "metal", "water", "wood"))
}


def _arrow(source: Face, target: Face, classes: str) -> Node:
    (x, y), (to_x, to_y) = _PLACES[source], _PLACES[target]
    tip = hypot(to_x - x, to_y - y) - _CLEARANCE
    turned = degrees(atan2(to_y - y, to_x - x))
    return h(
        "g",
        f"arrow {classes}",
        h("path", "shaft", d=f"M{_CLEARANCE} 0H{tip - 8:.0f}"),
        h("path", "head", d=f"M{tip:.0f} 0l-11-6v12z"),
        transform=f"translate({x:.0f} {y:.0f}) rotate({turned:.0f})",
    )


def wheel(words: Words, faced: Face | None = None, answers: Collection[Face] = ()) -> Node:
    """The wheel, with the elements that answer lit, and their arrows to the one faced."""
    arrows = [
        _arrow(source, target, f"{kind} {flags(lit=target == faced and source in answers)}")
        for kind, cycle in (("generates", MOTHER), ("controls", CONTROLLER))
        for target, source in cycle.items()
    ]
    nodes = []
    for element, (x, y) in _PLACES.items():
        character, ground, ink = ELEMENTS[element]
        named = words.language == "en"
        nodes.append(
            h(
                "g",
                f"element {flags(faced=element == faced, lit=element in answers)}",
                h("circle", "", r=21, fill=ground),
                h(
                    "text",
                    "",
                    character,
                    y=2 if named else 8,
                    fill=ink,
                    font_size=18 if named else 23,
                ),
                named and h("text", "latin", element, y=13, fill=ink),
                transform=f"translate({x:.0f} {y:.0f})",
            )
        )
    label = (
        words("five-elements.board.wheel.lit", cards=list(answers))
        if answers
        else words("five-elements.board.wheel")
    )
    return h(
        "figure",
        f"wheel {flags(asking=faced)}",
        h("svg", "", arrows, nodes, viewBox="-96 -100 192 186", role="img", aria_label=label),
        h(
            "figcaption",
            "",
            h("span", "generates", words("five-elements.board.wheel.generates")),
            h("span", "controls", words("five-elements.board.wheel.controls")),
            aria_hidden=True,
        ),
    )
