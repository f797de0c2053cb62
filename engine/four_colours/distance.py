"""How far a hand is from a win, at a glance.

A hand falls short in two ways: cards that are not yet in melds, and hu that are missing. Every
claim works on both at once, so the two are the sides of a right angle and the distance is its
hypotenuse. A *shape* holds them as one complex number, work + hu·j, so that shapes simply add.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from math import exp, hypot

from paizhuo.engine.four_colours.cards import (
    GENERALS,
    LAID_SHIFT,
    ONE,
    copies,
    holds,
    pack,
)
from paizhuo.engine.four_colours.counting import MASKS, Family, family_of
from paizhuo.engine.four_colours.holding import Holding
from paizhuo.engine.requests import Face

# Fitted so that `guess` agrees with a search one claim deep. An unfinished meld has the hu that
# it may come to, discounted; a pair or three alike saves work, since claiming earns a discard.
SHAPES = {
    "single": 0.31 - 0.2j,
    "single-soldier": 0.28 + 0.1j,
    "general-and-one": 0.17 + 1.15j,
    "adviser-and-elephant": 0.47 + 0j,
    "two-of-a-run": 0.29 + 0.35j,
    "two-soldiers": 0.28 + 2.2j,
    "pair": -0.05 + 0.55j,
    "three-alike": -0.07 + 3.2j,
    "three-soldiers": -0.04 + 3.7j,
}
LAST_CLAIM = 0.33
"""The work left to a hand in which every card melds."""
AMPLE_HU = 12.6
"""Hu beyond this bring a win no nearer. It is over 10 because a shape counts hopes too."""
WORK_PER_HU = 0.33
EVEN_ODDS = 0.75
"""The distance from which half of all hands are won."""


def _pieces(family: Family, soldier_pairs: bool) -> Iterator[tuple[int, complex]]:
    """Every meld and unfinished meld of a family, packed, with its shape."""
    for mixed in family.mixed:
        yield mixed.packed, SHAPES.get(mixed.kind, mixed.hu * 1j)
    for two in combinations(family.faces, 2):
        name = {"K": "general-and-one", "A": "adviser-and-elephant", "P": "two-soldiers"}
        yield pack(two), SHAPES[name.get(two[0][1], "two-of-a-run")]
    for face in family.faces:
        if face in GENERALS:
            yield from ((ONE[face], 1j), (4 * ONE[face], 6j), (1 << LAID_SHIFT[face], 1j))
            continue
        soldier = face[1] == "P"
        yield ONE[face], SHAPES["single-soldier" if soldier else "single"]
        if soldier_pairs or not soldier:
            yield 2 * ONE[face], SHAPES["pair"]
        yield from ((3 * ONE[face], SHAPES["three-alike"]), (4 * ONE[face], 8j))


@cache
def _shape(part: int, soldier_pairs: bool) -> complex:
    """The best shape of one family's cards. There are about 7,000 states to cache."""
    if not part:
        return 0j
    shapes = [
        shape + _shape(part - piece, soldier_pairs)
        for piece, shape in _pieces(family_of(part), soldier_pairs)
        if holds(part, piece)
    ]
    return min(shapes, key=lambda shape: shape.real - shape.imag * WORK_PER_HU / 2)


@cache
def _changes(part: int, soldier_pairs: bool) -> tuple[tuple[Face, complex], ...]:
    """What each discard from one family's cards would add to the shape."""
    return tuple(
        (face, _shape(part - ONE[face], soldier_pairs) - _shape(part, soldier_pairs))
        for face in (family_of(part).faces if part else ())
        if face not in GENERALS and copies(part, face)
    )


def _whole(holding: Holding) -> complex:
    packed, pairs = holding.packed, holding.rules.soldier_pairs
    return sum([_shape(packed & mask, pairs) for mask in MASKS], holding.table_hu * 1j)


def _distance(shape: complex) -> float:
    missing = AMPLE_HU - shape.imag
    return hypot(shape.real + LAST_CLAIM, missing * WORK_PER_HU if missing > 0 else 0)


def distance(holding: Holding) -> float:
    return _distance(_whole(holding))


def ranked_discards(holding: Holding) -> list[tuple[float, Face]]:
    """Each possible discard with the distance that it leaves, nearest first."""
    whole, packed, pairs = _whole(holding), holding.packed, holding.rules.soldier_pairs
    return sorted(
        [
            (_distance(whole + change), face)
            for mask in MASKS
            for face, change in _changes(packed & mask, pairs)
        ]
    )


def guess(distance: float) -> float:
    """The chance of winning from this far, at a typical table."""
    return 1 / (1 + exp(distance - EVEN_ODDS))
