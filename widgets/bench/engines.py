"""The rules alone: random playouts beside RLCard's, and counting a hand beside `mahjong`."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random
from statistics import median
from typing import Any

from paizhuo.engine import LocalDealer, four_colours
from paizhuo.engine.four_colours import counting
from paizhuo.engine.four_colours.cards import COPIES, FACES, GENERALS, HAND_SIZE
from paizhuo.engine.four_colours.melds import MIXED
from paizhuo.engine.four_colours.rules import Rules
from paizhuo.engine.game import AnyGame
from paizhuo.engine.games import GAMES
from paizhuo.engine.requests import Face
from paizhuo.widgets.bench.figures import Figure, Work, at_least, race, ratios, scaled

_RIVALS = {"five-elements": ("uno", 2), "four-colours": ("mahjong", 6)}
"""For each game, RLCard's nearest, and how many times as fast we aim to be."""
_DECISIONS = 3000
_HANDS = 1000
_MELDS = [
    *(cards for _, cards in MIXED),
    *((face,) * size for face in FACES for size in ((1,) if face in GENERALS else (2, 3, 4))),
]


def by_view(dealer: LocalDealer[Any, Any], seat: int) -> Any:
    """As a random bot plays. A view looks its cards up only if they are read."""
    return dealer.view(seat).moves


def by_cards(dealer: LocalDealer[Any, Any], seat: int) -> Any:
    """Also reading every hand as the seat sees it, since RLCard always encodes an observation."""
    view = dealer.view(seat)
    _ = view.cards, view.hands
    return view.moves


def one_by_one(dealer: LocalDealer[Any, Any]) -> None:
    """`skip_routine` the long way, with a call of `act` for each move."""
    while dealer.routine and (seats := [s for s in dealer.waiting if len(dealer.moves(s)) == 1]):
        for seat in seats:
            dealer.act(seat, *dealer.moves(seat))


class Playouts:
    """Whole hands played at random, among the moves that `look` finds for a seat.

    A Four Colour seat with nothing to claim must still pass. That takes its time here, but is no
    decision: RLCard never asks such a seat. `skip` makes those moves.
    """

    def __init__(
        self,
        game: AnyGame,
        look: Callable[..., Sequence[Any]],
        skip: Callable[[LocalDealer[Any, Any]], None] = LocalDealer.skip_routine,
        least: int = _DECISIONS,
    ) -> None:
        self._game, self._look, self._skip, self._least = game, look, skip, least
        self._rng = Random(0)

    def __call__(self) -> int:
        rng, look, skip, decisions = self._rng, self._look, self._skip, 0
        while decisions < self._least:
            dealer = LocalDealer.deal(self._game, 4, seed=rng.getrandbits(64))
            skip(dealer)
            while dealer.waiting:
                seat = dealer.waiting[0]
                dealer.act(seat, rng.choice(look(dealer, seat)))
                skip(dealer)
                decisions += 1
        return decisions


def _their_playouts(env: Any, rng: Random) -> int:
    decisions = 0
    while decisions < _DECISIONS:
        state, _ = env.reset()
        while not env.is_over():
            state, _ = env.step(rng.choice(list(state["legal_actions"])))
            decisions += 1
    return decisions


def beside_rlcard(effort: float) -> Iterator[Figure]:
    import rlcard

    for game, (rival, aim) in _RIVALS.items():
        env = rlcard.make(rival, config={"seed": 0})
        looks = by_view, by_cards, LocalDealer.moves
        seeing, *others = (Playouts(GAMES[game], look) for look in looks)
        contenders: list[Work] = [seeing, partial(_their_playouts, env, Random(0)), *others]
        if game == four_colours.GAME.name:
            contenders.append(Playouts(GAMES[game], by_view, one_by_one))
        race(contenders, 1)  # Both sides fill their caches.
        ours, theirs, reading, bare, *passing = race(contenders, scaled(11, effort))
        faster = ratios(theirs, ours)
        rates = {"ours": 1 / median(ours), "theirs": 1 / median(theirs)}
        reach = at_least(aim, faster["ratio"])
        yield Figure("bench.playouts", reach, game=game, rival=rival, **rates, **faster)
        yield Figure("bench.playouts-read", ours=1 / median(reading), **ratios(theirs, reading))
        yield Figure("bench.playouts-blind", ours=1 / median(bare), **ratios(theirs, bare))
        for costs in passing:
            yield Figure("bench.playouts-passes", ours=1 / median(costs), **ratios(theirs, costs))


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
    yield Figure("bench.count", at_least(3, faster["ratio"]), **costs, **faster)
    yield Figure("bench.split", ours=median(named) * 1e6, **ratios(theirs, named))
