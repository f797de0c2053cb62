"""Ways to shuffle, and a test of whether each card is equally likely in each place."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from math import erfc, exp, lgamma, log, sqrt
from random import Random
from typing import NamedTuple, TypeAlias

from paizhuo.engine import Problem
from paizhuo.p2p.crypto.group import G
from paizhuo.p2p.crypto.hashing import Context
from paizhuo.p2p.crypto.shuffle import Card, permutation, public_pile

Shuffler: TypeAlias = Callable[[list[int], Random], Sequence[int]]
"""Given cards and a source of chance, it returns the cards in their new order."""

SEATS = 3


@cache
def _pile(size: int) -> list[Card]:
    return public_pile(map(str, range(size)), G)


def _honest(cards: Sequence[int], seat: int, rng: Random) -> list[int]:
    """One seat's turn, by the function that real tables use, from a fresh seed."""
    order = permutation(rng.randbytes(32), Context(bytes(32), 1, seat, seat), G, _pile(len(cards)))
    return [cards[source] for source in order]


def protocol(cards: list[int], rng: Random) -> list[int]:
    for seat in range(SEATS):
        cards = _honest(cards, seat, rng)
    return cards


def biased(cards: list[int], rng: Random) -> list[int]:
    """Swap each place with any place: n**n equal paths cannot share out among n! orders."""
    for place in range(len(cards)):
        other = rng.randrange(len(cards))
        cards[place], cards[other] = cards[other], cards[place]
    return cards


def one_honest(cards: list[int], rng: Random) -> list[int]:
    """The first seat puts the best card on top, and the last moves the top card to the bottom."""
    top, *rest = _honest(sorted(cards, reverse=True), 1, rng)
    return [*rest, top]


SHUFFLERS: Mapping[str, Shuffler] = {
    "protocol": protocol,
    "biased": biased,
    "one-honest": one_honest,
}


def chi_square_tail(statistic: float, freedom: int) -> float:
    """The chance that a chi-square variable with this many degrees of freedom is so large.

    That is the regularised upper gamma function Q(freedom / 2, x), for x = statistic / 2. It starts
    from Q(0, x) = 0 or Q(1/2, x) = erfc(√x), and climbs by Q(a + 1, x) = Q(a, x) + xᵃ e⁻ˣ / a!.
    """
    if statistic <= 0:
        return 1.0
    x = statistic / 2
    start, tail = (0.5, erfc(sqrt(x))) if freedom % 2 else (0.0, 0.0)
    for step in range(freedom // 2):
        a = start + step
        tail += exp(a * log(x) - x - lgamma(a + 1))
    return min(tail, 1.0)


class ChiSquare(NamedTuple):
    """A test's statistic, its degrees of freedom and its p-value."""

    statistic: float
    freedom: int
    p: float


class Landings:
    """`counts[card][place]`: how often each card has ended in each place."""

    def __init__(self, shuffler: Shuffler, size: int) -> None:
        self.counts = [[0] * size for _ in range(size)]
        self.shuffles = 0
        self._shuffler = shuffler

    def add(self, shuffles: int, rng: Random) -> None:
        cards = list(range(len(self.counts)))
        for _ in range(shuffles):
            order = self._shuffler(cards.copy(), rng)
            if not isinstance(order, Sequence) or sorted(order) != cards:
                raise Problem("lab.fairness.no-shuffle", given=str(cards), got=repr(order)[:80])
            for place, card in enumerate(order):
                self.counts[card][place] += 1
            self.shuffles += 1

    def chi_square(self) -> ChiSquare:
        """Pearson's test, corrected for counts that come from permutations.

        Each shuffle fills every row and every column once. So only (n - 1)² counts are free, and
        Pearson's sum has the mean n(n - 1): it takes a factor (n - 1)/n to make it chi-square.
        """
        size = len(self.counts)
        expected = self.shuffles / size
        pearson = sum((count - expected) ** 2 for row in self.counts for count in row) / expected
        statistic, freedom = pearson * (size - 1) / size, (size - 1) ** 2
        return ChiSquare(statistic, freedom, chi_square_tail(statistic, freedom))
