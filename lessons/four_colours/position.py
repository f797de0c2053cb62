"""A Four Colours exercise in play."""

from dataclasses import replace
from typing import Any

from paizhuo.engine import Event, LocalDealer, Problem, Refusal
from paizhuo.engine.four_colours import GAME, Move, position
from paizhuo.engine.four_colours.view import FourColoursView
from paizhuo.lessons.exercises import Answer, Solution
from paizhuo.lessons.position import LEARNER, Position


class ColoursPosition(Position):
    """Sets up an exercise, and answers the questions about hu and waits."""

    game = GAME

    def set_up(self) -> LocalDealer[Any, Any]:
        if self.exercise.deal is not None:
            return LocalDealer.deal(GAME, **{"seats": 4, "seed": 0, **self.exercise.deal})
        arguments = dict(self.exercise.position)
        return position([None if h == "?" else h for h in arguments.pop("hands")], **arguments)

    @property
    def mid_move(self) -> bool:
        """Whether the learner has claimed a card, and must still choose its meld."""
        return self.view.phase == "lay" and len(self.dealer.moves(LEARNER)) > 1

    def finish_turn(self, before: FourColoursView) -> None:
        """Play on until the card that was on offer has been taken or passed by all."""
        dealer, offer = self.dealer, before.offer
        while offer and self.view.offer is offer and dealer.waiting and not self.mid_move:
            seat, laying = dealer.waiting[0], self.view.phase == "lay"
            dealer.act(seat, self.default(seat) if laying else Move("pass"))

    def demonstrate(self, given: Answer) -> tuple[Position, list[Event | Problem]] | None:
        """A card that the learner says is waited for is turned up, to show whether it wins."""
        exercise = self.exercise
        if not exercise.ask.startswith("wait"):
            return None
        turned = {**exercise.position, "turn": LEARNER, "drawn": given, "to_discard": False}
        trial = ColoursPosition(replace(exercise, position=turned))
        try:
            return trial, trial.play(Move("win"), exercise.then)
        except Refusal as refusal:
            return trial, [refusal]

    def ask_hu(self) -> Solution:
        view = self.view
        return Solution("number", [(view.ending.hand if view.ending else view.sorted_hand()).hu])

    def ask_wait(self, *options: str) -> Solution:
        waits = {wait.card for wait in self.view.waits()}
        return Solution("card", [card for card in options if card in waits], options)
