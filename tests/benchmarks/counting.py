"""Counting a Four Colour hand, beside `mahjong` scoring one of its own."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random
from statistics import median
from typing import Any

from benchmarks.figures import Figure, at_least, race, ratios, scaled
from paizhuo.engine import four_colours
from paizhuo.engine.four_colours import counting
from paizhuo.engine.four_colours.cards import COPIES, FACES, GENERALS, HAND_SIZE
from paizhuo.engine.four_colours.melds import MIXED
from paizhuo.engine.four_colours.rules import Rules
from paizhuo.engine.requests import Face

_HANDS = 1000
_MELDS = [
    *(cards for _, cards in MIXED),
    *((face,) * size for face in FACES for size in ((1,) if face in GENERALS else (2, 3, 4))),
]


def complete_hand(rng: Random) -> list[Face]:
    """21 Four Colour cards that make melds and nothing else, in any order."""
    while True:
        cards: list[Face] = []
        while len(cards) <= HAND_SIZE:
            cards += rng.choice(_MELDS)
        if len(cards) == HAND_SIZE + 1 and max(Counter(cards).values()) <= COPIES:
            return rng.sample(cards, len(cards))


def complete_mahjong_hand(rng: Random) -> list[int]:
    """Four sets and a pair, as 14 of the 136 tiles: four copies each of 27 suited and 7 honours."""
    sets = [[kind] * 3 for kind in range(34)]
    sets += [[kind, kind + 1, kind + 2] for kind in range(27) if kind % 9 < 7]
    while True:
        kinds = Counter([rng.randrange(34)] * 2)
        for each in rng.choices(sets, k=4):
            kinds.update(each)
        if max(kinds.values()) <= 4:
            tiles = [4 * kind + copy for kind, held in kinds.items() for copy in range(held)]
            return rng.sample(tiles, len(tiles))


def _cold(score: Callable[[Any], bool], clear: Callable[[], None], hands: Sequence[Any]) -> int:
    for hand in hands:
        clear()
        if not score(hand):
            raise RuntimeError(f"{hand} was not scored as complete")
    return len(hands)


def beside_mahjong(effort: float) -> Iterator[Figure]:
    from mahjong.hand_calculating.divider import HandDivider
    from mahjong.hand_calculating.hand import HandCalculator
    from mahjong.hand_calculating.hand_config import HandConfig

    rng, rules = Random(0), Rules.read(four_colours.GAME.settings())
    config = HandConfig(is_riichi=True)  # So that every complete hand has a score.

    def count(cards: list[Face]) -> bool:
        return counting.count(cards[1:], (), cards[0], rules) is not None

    def split(cards: list[Face]) -> bool:
        return not counting.split(cards[1:], (), cards[0], rules).loose

    def estimate(tiles: list[int]) -> bool:
        return not HandCalculator.estimate_hand_value(tiles, tiles[0], config=config).error

    hands = [complete_hand(rng) for _ in range(_HANDS)]
    their_hands = [complete_mahjong_hand(rng) for _ in range(_HANDS)]
    contenders = [
        partial(_cold, count, counting.clear_caches, hands),
        partial(_cold, split, counting.clear_caches, hands),
        partial(_cold, estimate, HandDivider._divide_hand_impl.cache_clear, their_hands),
    ]
    counted, named, theirs = race(contenders, scaled(11, effort))
    faster = ratios(theirs, counted)
    costs = {"ours": median(counted) * 1e6, "theirs": median(theirs) * 1e6}
    yield Figure(
        "Counting 21 cards with cold caches: {ours:.1f} µs, and {theirs:.1f} µs for "
        "mahjong to score 14 tiles, a different game. Speed: {ratio:.2f}× ({low:.2f} to"
        " {high:.2f}).",
        at_least(3, faster["ratio"]),
        **costs,
        **faster,
    )
    yield Figure(
        "Naming every meld as well: {ours:.1f} µs. Speed: {ratio:.2f}× ({low:.2f} to {high:.2f}).",
        ours=median(named) * 1e6,
        **ratios(theirs, named),
    )
