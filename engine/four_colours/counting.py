"""Counting hu: the best split of a hand into melds.

No meld crosses from one *family* to another: a colour's K-A-E, a colour's R-H-C, or the soldiers.
So each of the nine families is solved alone, and a hand is the sum of nine cached answers.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from paizhuo.engine.four_colours.cards import (
    FACES,
    GENERALS,
    LAID_SHIFT,
    ONE,
    SHIFT,
    in_order,
    pack,
)
from paizhuo.engine.four_colours.melds import MIXED, Meld
from paizhuo.engine.four_colours.rules import HU, Rules
from paizhuo.engine.requests import Face

LOOSE = 100
"""What a loose card takes off a hand's worth: more than any hand's hu, so it shows as a sign."""

WINNING = 8
"""The spare top bit of a packed digit marks the face of the winning card."""

_ONES = pack(FACES)
_ALIKE = {2: "pair", 3: "three-alike", 4: "four-alike"}


class Mixed(NamedTuple):
    kind: str
    cards: tuple[Face, ...]
    packed: int
    hu: int


class Family(NamedTuple):
    faces: tuple[Face, ...]
    mask: int
    mixed: tuple[Mixed, ...]


def _family(faces: tuple[Face, ...]) -> Family:
    laid = sum(1 << LAID_SHIFT[face] for face in faces if face in GENERALS)
    mixed = [Mixed(k, cards, pack(cards), HU[k][0]) for k, cards in MIXED if cards[0] in faces]
    return Family(faces, 15 * (pack(faces) + laid), tuple(mixed))


FAMILIES = tuple(_family(cards) for kind, cards in reversed(MIXED) if kind != "three-soldiers")
MASKS = tuple(family.mask for family in FAMILIES)
_FAMILY_BY_LENGTH = {
    bit + 1: family
    for family in FAMILIES
    for bit in range(family.mask.bit_length())
    if family.mask >> bit & 1
}


def family_of(part: int) -> Family:
    """The family of some packed cards that all belong to one."""
    return _FAMILY_BY_LENGTH[part.bit_length()]


def mixed_melds(part: int) -> Iterator[tuple[Mixed, int]]:
    """Each meld of different faces that one family's cards hold, and what it would leave.

    Such a meld counts the same exposed, so it takes the winning card whenever it can.
    """
    present = (part | part >> 1 | part >> 2) & _ONES
    for mixed in family_of(part).mixed:
        if present & mixed.packed == mixed.packed:
            yield mixed, (part - mixed.packed) & ~(WINNING * mixed.packed)


class Worths(dict[int, int]):
    """One family's packed cards → their best hu, less `penalty` for each loose card.

    The families have about 15,000 states in all, which bounds this cache.
    """

    def __init__(self, general_kong: tuple[int, int], soldier_pairs: bool, penalty: int) -> None:
        self.general_kong = general_kong
        self.soldier_pairs = soldier_pairs
        self.penalty = penalty
        self[0] = 0

    def __missing__(self, part: int) -> int:
        best = self.unmixed(part)
        for mixed, rest in mixed_melds(part):
            best = max(best, mixed.hu + self[rest])
        self[part] = best
        return best

    def unmixed(self, part: int) -> int:
        """The worth of a family's cards if each face melds only with its like."""
        worth = 0
        for face in family_of(part).faces:
            digit = part >> SHIFT[face] & 15
            count = digit & 7
            if face in GENERALS:
                count += part >> LAID_SHIFT[face] & 7
                worth += self.general_kong[digit == 4] if count == 4 else count
            elif count > 2:
                worth += HU[_ALIKE[count]][digit < WINNING]
            elif count == 1 or (count and not self.soldier_pairs and face[1] == "P"):
                worth -= count * self.penalty
        return worth

    def total(self, packed: int) -> int:
        return sum([self[packed & mask] for mask in MASKS])


_worths = cache(Worths)


def worths(rules: Rules, penalty: int = LOOSE) -> Worths:
    return _worths(rules.general_kong, rules.soldier_pairs, penalty)


def clear_caches() -> None:
    """Forget every count made so far."""
    _worths.cache_clear()


def with_winning(packed: int, card: Face) -> int:
    return packed + (1 + WINNING) * ONE[card]


def pack_table(table: Sequence[Meld]) -> tuple[int, int]:
    """Table melds as their lone generals, packed, and the hu of all the others."""
    generals = hu = 0
    for meld in table:
        if meld.kind == "general":
            generals += 1 << LAID_SHIFT[meld.cards[0]]
        else:
            hu += meld.hu
    return generals, hu


def count(
    cards: Sequence[Face], table: Sequence[Meld], winning: Face | None, rules: Rules
) -> int | None:
    """The hu of dealt cards, table melds and a winning card, or None if any card is loose."""
    generals, hu = pack_table(table)
    packed = pack(cards) + generals
    worth = hu + worths(rules).total(with_winning(packed, winning) if winning else packed)
    return worth if worth >= 0 else None


class Split(Struct, frozen=True):
    """Cards sorted into melds, and those left loose."""

    melds: tuple[Meld, ...]
    loose: tuple[Face, ...]
    hu: int


def split(
    cards: Sequence[Face], table: Sequence[Meld], winning: Face | None, rules: Rules
) -> Split:
    """The split with the fewest loose cards and then the most hu, table melds first."""
    packed = pack(cards) + pack_table(table)[0]
    if winning:
        packed = with_winning(packed, winning)
    best = worths(rules)
    melds: list[Meld] = []
    rest = 0
    for mask in MASKS:
        part = packed & mask
        while part and best[part] > best.unmixed(part):
            mixed, left = next(m for m in mixed_melds(part) if m[0].hu + best[m[1]] == best[part])
            concealed = part - left == mixed.packed
            melds.append(Meld(mixed.kind, mixed.cards, mixed.hu, concealed))
            part = left
        rest += part

    loose: list[Face] = []
    for face in FACES:
        digit = rest >> SHIFT[face] & 15
        held, concealed = digit & 7, digit < WINNING
        if face in GENERALS:
            if held + (rest >> LAID_SHIFT[face] & 7) == 4:
                table = [meld for meld in table if meld.cards != (face,)]
                melds.append(Meld.of("general-kong", (face,) * 4, rules, concealed=digit == 4))
            else:
                melds += [
                    Meld.of("general", (face,), rules, concealed=concealed or copy > 0)
                    for copy in range(held)
                ]
        elif held and best.unmixed(held * ONE[face]) >= 0:
            melds.append(Meld.of(_ALIKE[held], (face,) * held, rules, concealed=concealed))
        else:
            loose += [face] * held
    melds = [*table, *sorted(melds, key=lambda meld: SHIFT[meld.cards[0]])]
    return Split(tuple(melds), in_order(loose), sum(meld.hu for meld in melds))
