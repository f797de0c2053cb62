"""An exercise set up on the local dealer, and what can be asked about it in any game."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, Self

from paizhuo.engine import Event, LocalDealer, Problem
from paizhuo.engine.absence import forfeits
from paizhuo.engine.game import AnyGame
from paizhuo.lessons.exercises import Answer, Exercise, Solution

LEARNER = 0
"""The learner's seat."""


def _written(value: object) -> str:
    return ",".join(value) if isinstance(value, tuple) else str(value)


def matches(event: Event, pattern: str) -> bool:
    """Whether an event fits a pattern such as `wood seat=1`."""
    name, *conditions = pattern.split()
    wanted = (condition.split("=") for condition in conditions)
    return event.code.rpartition(".")[2] == name and all(
        _written(event.params.get(key)) == value for key, value in wanted
    )


class Position:
    """An exercise in play. Each game's subclass sets it up, and may add `ask_` methods."""

    game: ClassVar[AnyGame]

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.dealer = self.set_up()
        self.follow(exercise.before)
        self.opening = self.view
        self._earlier = len(self.dealer.hand.events)

    @classmethod
    def played_out(cls, exercise: Exercise) -> Self:
        """A question's position as it ends."""
        position = cls(exercise)
        position.follow(exercise.then)
        return position

    def set_up(self) -> LocalDealer[Any, Any]:
        raise NotImplementedError

    @property
    def view(self) -> Any:
        return self.dealer.view(LEARNER)

    @property
    def events(self) -> list[Event]:
        """What has happened since the exercise began."""
        return self.dealer.hand.events[self._earlier :]

    @property
    def lead_up(self) -> Sequence[Any]:
        """Earlier plays that the learner must see, and that the table no longer shows."""
        return ()

    @property
    def mid_move(self) -> bool:
        """Whether the learner has a further choice to make before their move is complete."""
        return False

    def tries(self) -> Iterable[Any]:
        """Every move that the learner can legally make."""
        return list(self.view.moves)

    def play(self, move: Any, then: Iterable[str] = ()) -> list[Event | Problem]:
        """Make the learner's move and the scripted ones, and return any remarks on the move.

        An illegal move raises a `Refusal`, and changes nothing.
        """
        before = self.view
        self.dealer.act(LEARNER, move)
        remarks = self.react(before, move)
        self._script(then)
        self.finish_turn(before)
        return remarks

    def follow(self, script: Sequence[str]) -> None:
        """Make scripted moves."""
        if script:
            before = self.view
            self._script(script)
            self.finish_turn(before)

    def react(self, before: Any, move: Any) -> list[Event | Problem]:
        """Have the other seats answer the learner's move, and return any remarks on it."""
        return []

    def finish_turn(self, before: Any) -> None:
        """Make the moves that no script need spell out. `before` is the view that was acted on."""

    def demonstrate(self, given: Answer) -> tuple["Position", list[Event | Problem]] | None:
        """A position that shows what comes of an answer, if that gives away no other answer."""
        return None

    def default(self, seat: int) -> Any:
        return self.dealer.hand.default(seat, self.dealer.cards(seat))

    def _script(self, script: Iterable[str]) -> None:
        for line in script:
            number, _, text = line.partition(" ")
            seat = int(number)
            self.dealer.act(seat, self.default(seat) if text == "time" else self.game.move(text))

    def solution(self) -> Solution:
        """The answer to the exercise's question, in a position that has been played out."""
        name, *arguments = self.exercise.ask.split()
        found: Solution = getattr(self, f"ask_{name.replace('-', '_')}")(*arguments)
        return found

    def _seat(self, seat: int) -> Solution:
        return Solution("seat", [seat], range(self.dealer.hand.seats))

    def _last(self, name: str) -> Mapping[str, Answer]:
        return [event for event in self.dealer.hand.events if matches(event, name)][-1].params

    def ask_happens(self, *pattern: str) -> Solution:
        found = any(matches(event, " ".join(pattern)) for event in self.dealer.hand.events)
        return Solution("yes-no", ["yes" if found else "no"], ("yes", "no"))

    def ask_who(self, event: str) -> Solution:
        return self._seat(int(self._last(event)["seat"]))

    def ask_which(self, event: str, *options: str) -> Solution:
        return Solution("card", [self._last(event)["card"]], options)

    def ask_turn(self) -> Solution:
        return self._seat(self.view.turn)

    def ask_next_dealer(self) -> Solution:
        after = LocalDealer.deal(self.game, self.dealer.hand.seats, seed=0, after=self.dealer)
        return self._seat(after.view(None).dealer)

    def ask_copies(self, *faces: str) -> Solution:
        return Solution("number", [sum(map(self.game.deck.count, faces))])

    def ask_stock(self) -> Solution:
        return Solution("number", [self.view.stock])

    def ask_score(self, seat: str) -> Solution:
        return Solution("number", [self.view.outcome.scores[int(seat)]])

    def ask_forfeit(self, seat: str, leaver: str) -> Solution:
        """A seat's points if the `leaver` goes now, and the rest give up the hand."""
        hand = self.dealer.hand
        rest = [other for other in range(hand.seats) if other != int(leaver)]
        return Solution("number", [forfeits(hand, [int(leaver)], rest)[int(seat)]])
