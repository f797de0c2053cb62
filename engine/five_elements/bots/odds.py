"""What a seat can infer about the cards that it has not seen."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from math import prod
from random import Random

from paizhuo.engine.five_elements.rules import (
    NATURAL,
    Facing,
    Play,
    open_plays,
    passed_over,
    plays,
    plays_by_move,
)
from paizhuo.engine.five_elements.view import Turn, View
from paizhuo.engine.requests import Face, Slot

DOUBT = 0.1
"""How likely a seat is to hold a card after all, when it has acted as if it had none."""
BLUFF_RATES = {"insult": 0.03, "full-house": 0.1}
BLUFF_RATE = 0.01
"""How often a stranger is taken to bluff when they could: more, when it sheds more cards."""
CAUGHT_RATE = 0.4
"""The same for a seat that has been caught bluffing in this hand."""
CHALLENGE_RATE = 0.35
"""How often a seat that cannot answer is taken to challenge."""


def _denied(turn: Turn) -> Iterable[Face]:
    """The cards that an honest seat cannot have held when it made this move."""
    facing = turn.facing
    natural = facing.answers if facing.count == 1 else ()
    if turn.move.cards:
        return () if plays_by_move(facing)[turn.move].kind in NATURAL else natural
    return natural if turn.move.action == "stop" else (*natural, *facing.functions)


def evident(facing: Facing, play: Play) -> bool:
    """Whether the cards laid are themselves proof of a bluff."""
    return passed_over(facing, play, open_plays(facing, play.move.cards)) is not None


class Odds:
    """One seat's estimates of who holds what, from the moves that it has seen."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.piles = view.unseen()
        self.seen = view.seen()
        self.caught = {
            played.seat
            for played, (challenge, after) in zip(
                view.turns, pairwise(view.turns[1:]), strict=False
            )
            # Only a challenger who was right moves twice running.
            if challenge.move.action == "challenge" and after.seat == challenge.seat
        }
        self._shares: dict[Slot, dict[Face, float]] = {}
        for pile in self.piles:
            shares = {face: n / len(pile.faces) for face, n in Counter(pile.faces).items()}
            self._shares.update(dict.fromkeys(pile.slots, shares))
        self._denied = self._denials(view.turns)

    def _denials(self, turns: Sequence[Turn]) -> dict[Slot, set[Face]]:
        denied: dict[Slot, set[Face]] = defaultdict(set)
        for turn in turns:
            if not (turn.seat in self.caught and turn.laid) and (faces := _denied(turn)):
                for slot in turn.held:
                    denied[slot].update(faces)
        return denied

    def _lacks(
        self, slots: Sequence[Slot], options: Iterable[Play], denied: dict[Slot, set[Face]]
    ) -> float:
        """The chance that these slots make none of these plays, taking cards as independent."""
        needs = dict.fromkeys((play.move.cards[0], len(play.move.cards)) for play in options)
        # For each need, the chances of holding 0, 1... copies, short of enough.
        short = {(face, count): [1.0] + [0.0] * (count - 1) for face, count in needs}
        for slot in slots:
            shares = {self.seen[slot]: 1.0} if slot in self.seen else self._shares[slot]
            weights = {f: s * (DOUBT if f in denied[slot] else 1) for f, s in shares.items()}
            total = sum(weights.values())
            for (face, _), chances in short.items():
                p = weights.get(face, 0) / total
                chances[:] = [now * (1 - p) + fewer * p for fewer, now in pairwise([0, *chances])]
        return prod(map(sum, short.values()))

    def stuck(self, seat: int, facing: Facing) -> float:
        """The chance that a seat cannot answer this, leaving full houses aside."""
        return self._lacks(self.view.slots[seat], plays(facing)[:-1], self._denied)

    def suspicion(self) -> float:
        """The chance that the last play was a bluff."""
        *earlier, last = self.view.turns
        options = plays(last.facing)
        play = plays_by_move(last.facing)[last.move]
        before = options[: options.index(play)]
        better = [other for other in before if passed_over(last.facing, play, [other])]
        forced = self._lacks(last.held, better, self._denials(earlier))
        rate = CAUGHT_RATE if last.seat in self.caught else BLUFF_RATES.get(play.kind, BLUFF_RATE)
        bluffing = (1 - forced) * rate
        return bluffing / (bluffing + forced)

    @cached_property
    def _hidden(self) -> list[list[Slot]]:
        """Each pile's slots in hands: the choosiest first, while there are cards to fit them."""
        held = [slot for slots in self.view.slots for slot in slots]
        held.sort(key=lambda slot: -len(self._denied[slot]))
        return [[slot for slot in held if slot in pile.slots] for pile in self.piles]

    def sample(self, rng: Random) -> tuple[list[list[Face]], list[Face]]:
        """Every seat's cards and the stock, as they might be."""
        chance = rng.random
        faces, trusting = dict(self.seen), chance() > DOUBT
        stock: list[Face] = []
        for pile, hidden in zip(self.piles, self._hidden, strict=True):
            stock = list(pile.faces)
            for slot in hidden:
                place = int(chance() * len(stock))
                if trusting and stock[place] in (denied := self._denied[slot]):
                    place = rng.choice([n for n, f in enumerate(stock) if f not in denied] or [0])
                faces[slot] = stock.pop(place)
        # Sorting by chance is a shuffle, and several times as fast as `Random.shuffle`.
        stock.sort(key=lambda _: chance())
        return [[faces[slot] for slot in slots] for slots in self.view.slots], stock
