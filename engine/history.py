"""A hand as the answers that its dealer gave, from which it can be told again or audited."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from paizhuo.engine.errors import Refusal
from paizhuo.engine.hand import Hand, Known, Revealed
from paizhuo.engine.requests import Choose, Deal, Declare, Face, Request, Sealed, Slot, movers
from paizhuo.engine.view import Event, M, Outcome, V


class Playthrough(Generic[M, V]):
    """A hand under way. `request` is what it waits for, and None after the last move."""

    def __init__(self, start: Callable[[], Hand[M, V]], answers: Iterable[Any] = ()) -> None:
        """Start a hand, and give it these answers."""
        self.start = start
        self.hand = start()
        self.answers: list[Any] = []
        self._flow = self.hand.play()
        self.request: Request | None = next(self._flow, None)
        for answer in answers:
            self.answer(answer)

    @property
    def decided(self) -> bool:
        """Whether the hand can be scored as it stands."""
        return self.request is None or self.hand.decided

    def answer(self, answer: Any) -> None:
        self.answers.append(answer)
        try:
            self.request = self._flow.send(answer)
        except StopIteration:
            self.request = None


def shown(request: Request | None) -> Iterable[tuple[int, Sequence[Slot]]]:
    """Which seats this request lets see which slots."""
    if isinstance(request, Deal):
        return request.slots.items()
    if isinstance(request, Declare) and request.viewer is not None:
        return [(request.viewer, request.slots)]
    return ()


@dataclass(frozen=True)
class Moment(Generic[M, V]):
    """A point at which someone must move, or the end of the hand."""

    index: int
    """How many answers came before it."""
    view: V
    events: tuple[Event, ...]
    """What happened since the moment before."""
    move: M | None
    """What the viewer went on to do, if the move was theirs."""


@dataclass(frozen=True)
class Lie:
    """A move or an answer that the seat's own cards contradict."""

    index: int
    refusal: Refusal | None
    """Why the move was illegal, or None for a false answer."""


@dataclass(frozen=True)
class History(Generic[M, V]):
    """A hand as it was played: how to start it, and each answer that its dealer gave."""

    start: Callable[[], Hand[M, V]]
    answers: Sequence[Any]
    faces: Known = field(repr=False)
    """Every face that has come out, up to and including the reveal."""
    outcome: Outcome | None = None
    """How the hand was scored, unless it never was."""

    @property
    def revealed(self) -> Revealed | None:
        """The cards that the hand was scored on."""
        return self.outcome.cards if self.outcome else None

    def moments(self, seat: int | None = None, *, open: bool = False) -> Iterator[Moment[M, V]]:
        """Step through the hand as a seat or a spectator saw it, or with all cards `open`.

        A seat whose cards never came out is followed as a spectator.
        """
        run = Playthrough(self.start)
        hand = run.hand
        dealt = () if seat is None else hand.held[seat]
        known = {slot: self.faces[slot] for slot in dealt}
        told = 0

        def moment(index: int, move: M | None) -> Moment[M, V]:
            nonlocal told
            events, told = tuple(hand.events[told:]), len(hand.events)
            held = () if seat is None else hand.held[seat]
            viewer = seat if all(slot in known or slot in hand.public for slot in held) else None
            moves: Sequence[M] = ()
            if viewer is not None and viewer in movers(run.request):
                moves = hand.moves(viewer, hand.faces(held, known))
            view = hand.view(viewer, self.faces if open else known, moves)
            return Moment(index, view, events, move)

        for index, answer in enumerate(self.answers):
            if movers(run.request):
                yield moment(index, _move_of(seat, run.request, answer))
            for viewer, slots in shown(run.request):
                if viewer == seat:
                    known.update({slot: self.faces[slot] for slot in slots if slot in self.faces})
            run.answer(answer)
        hand.outcome = self.outcome
        yield moment(len(self.answers), None)

    def audit(self, seat: int) -> Lie | None:
        """The first thing that a seat did which the cards it then held did not allow."""
        run = Playthrough(self.start)
        hand = run.hand
        for index, answer in enumerate(self.answers):
            request = run.request
            if isinstance(request, Declare) and request.seat == seat:
                cards: Sequence[Face] = hand.faces(request.slots, self.faces)
                if hand.fact(seat, request.question, cards) != answer:
                    return Lie(index, None)
            elif (move := _move_of(seat, request, answer)) is not None:
                try:
                    hand.check(seat, move, hand.faces(hand.held[seat], self.faces))
                except Refusal as refusal:
                    return Lie(index, refusal)
            run.answer(answer)
        return None


def _move_of(seat: int | None, request: Request | None, answer: Any) -> Any:
    if isinstance(request, Choose) and request.seat == seat:
        return answer[0]
    return answer.get(seat) if isinstance(request, Sealed) else None
