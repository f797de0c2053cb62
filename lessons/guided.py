"""A hand against bots in which the learner may take moves back."""

from random import Random
from typing import Any

from paizhuo.engine import LocalDealer
from paizhuo.engine.game import AnyGame
from paizhuo.lessons.position import LEARNER


class GuidedHand:
    """The seed fixes the cards and the bots, so that after an undo the same move ends the same."""

    def __init__(self, game: AnyGame, seats: int, seed: int | str) -> None:
        self.game = game
        self._seats = seats
        self._seed = seed
        self._moves: list[tuple[int, Any]] = []
        self._decisions: list[int] = []
        """Where in `_moves` the learner chose."""
        self._replay()

    def _replay(self) -> None:
        self.dealer = LocalDealer.deal(self.game, self._seats, seed=self._seed)
        for seat, move in self._moves:
            self.dealer.act(seat, move)

    def _act(self, seat: int, move: Any) -> None:
        self.dealer.act(seat, move)
        self._moves.append((seat, move))

    @property
    def asked(self) -> bool:
        """Whether the learner has something to decide."""
        moves = self.dealer.moves(LEARNER)
        return len(moves) > 1 or (bool(moves) and not self.dealer.routine)

    @property
    def can_undo(self) -> bool:
        return bool(self._decisions)

    def play(self, move: Any) -> None:
        self._act(LEARNER, move)
        self._decisions.append(len(self._moves) - 1)

    def advance(self) -> bool:
        """Make the moves that need no learner, up to the next event. False if there are none."""
        told, made = len(self.dealer.hand.events), len(self._moves)
        while self.dealer.waiting and not self.asked and len(self.dealer.hand.events) == told:
            seat = self.dealer.waiting[0]
            rng = Random(f"{self._seed}/{len(self._moves)}")
            self._act(seat, self.game.bot("easy")(self.dealer.view(seat), rng))
        return len(self._moves) > made

    def undo(self) -> None:
        """Go back to the learner's last decision."""
        del self._moves[self._decisions.pop() :]
        self._replay()
