"""The deck and the two cycles."""

from collections.abc import Iterable

from paizhuo.engine.requests import Face

ELEMENTS = ("metal", "wood", "water", "fire", "earth")
RELATIONS = ("generate", "control")
FACES = (*ELEMENTS, *RELATIONS, "wild", "taiji")
"""In deck order."""

COPIES = dict.fromkeys(ELEMENTS, 16) | dict.fromkeys(RELATIONS, 8) | {"wild": 5, "taiji": 5}
VALUES = dict.fromkeys(ELEMENTS, 1) | dict.fromkeys(RELATIONS, 2) | {"wild": 3, "taiji": 4}
DECK = tuple(face for face in FACES for _ in range(COPIES[face]))

MOTHER = {"metal": "earth", "wood": "water", "water": "metal", "fire": "wood", "earth": "fire"}
CONTROLLER = {"metal": "fire", "wood": "metal", "water": "earth", "fire": "water", "earth": "wood"}
VICTIM = {controller: element for element, controller in CONTROLLER.items()}


def in_order(cards: Iterable[Face]) -> tuple[Face, ...]:
    return tuple(sorted(cards, key=FACES.index))


def points(cards: Iterable[Face]) -> int:
    return sum(VALUES[card] for card in cards)
