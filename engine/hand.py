"""One hand of any game: the public state, and the ways it calls on its dealer."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Generator, Iterable, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from random import Random
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

from msgspec import Struct

from paizhuo.engine.errors import Refusal
from paizhuo.engine.requests import (
    Choose,
    Deal,
    Declare,
    Face,
    Open,
    Request,
    Sealed,
    Shuffle,
    Slot,
    Toss,
)


class Move(Protocol):
    """An immutable decision. `str(move)` is its notation, which `Game.move` reads back."""

    @property
    def cards(self) -> tuple[Face, ...]:
        """The cards that it lays face up from the hand."""


M = TypeVar("M", bound=Move)
T = TypeVar("T")
Flow: TypeAlias = Generator[Request, Any, T]
Known: TypeAlias = Mapping[Slot, Face]
Hands: TypeAlias = tuple[tuple[Face | None, ...], ...]
Revealed: TypeAlias = Sequence[tuple[Face, ...] | None]


class Event(Struct, frozen=True, gc=False):
    """Something to narrate: a catalogue key and its parameters, which are plain data."""

    code: str
    params: Mapping[str, Any] = {}


class Outcome(Struct, frozen=True):
    """How a hand ended. `cards` is what each seat had left, or None if it was not audited."""

    winner: int | None
    scores: tuple[int, ...]
    cards: tuple[tuple[Face, ...] | None, ...]


class Sight(Struct, frozen=True, eq=False, dict=True):
    """Who holds which slots, and the faces that one viewer knows. None of it ever changes.

    Many views are taken only for their moves, so the faces are looked up on first use.
    Two sights are equal if they show the same.
    """

    slots: tuple[tuple[Slot, ...], ...]
    known: Known
    exposed: Known
    outcome: Outcome | None

    def hand(self, seat: int) -> tuple[Face | None, ...]:
        if self.outcome and (revealed := self.outcome.cards[seat]):
            return revealed
        slots = self.slots[seat]
        return tuple(map(self.known.get, slots, map(self.exposed.get, slots)))

    @cached_property
    def hands(self) -> Hands:
        return tuple(map(self.hand, range(len(self.slots))))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sight) and self.hands == other.hands

    def __hash__(self) -> int:
        return hash(self.hands)

    def __repr__(self) -> str:
        return f"<Sight {self.hands}>"


class View(Struct, Generic[M], frozen=True, dict=True):
    """What one seat knows, and all that a bot gets. A spectator's `seat` is None."""

    seat: int | None
    sight: Sight
    moves: tuple[M, ...]
    """The legal moves: none unless this seat must move now."""
    outcome: Outcome | None

    @property
    def hands(self) -> Hands:
        """Every seat's cards, with None for each that the viewer has not seen."""
        return self.sight.hands

    @cached_property
    def cards(self) -> tuple[Face, ...]:
        """This seat's cards, in deck order."""
        return () if self.seat is None else self.in_order(filter(None, self.sight.hand(self.seat)))

    @staticmethod
    def in_order(cards: Iterable[Face]) -> tuple[Face, ...]:
        return tuple(sorted(cards))


V = TypeVar("V", bound=View[Any])


def split_evenly(points: int, seats: Sequence[int]) -> dict[int, int]:
    """Each seat's share of some points. What does not divide goes to the first seats, one each."""
    return {seat: len(range(place, points, len(seats))) for place, seat in enumerate(seats)}


class Hand(ABC, Generic[M, V]):
    """The rules of a hand, over public state only.

    Hidden faces stay with the dealer and come in as arguments, so every peer, spectator and
    verifier holds an equal `Hand`, and a view cannot leak what its caller did not supply.
    """

    absent_word: M | None = None
    """The sealed move of a seat that has gone, such as a pass. None if the hand needs its word."""

    def __init__(self, seats: int) -> None:
        self.seats = seats
        self.held: list[tuple[Slot, ...]] = [()] * seats
        self.public: dict[Slot, Face] = {}
        self.exposed: dict[Slot, Face] = {}
        """The slots that entered a hand face up. Views share it: replace it, never change it."""
        self.events: list[Event] = []
        self.outcome: Outcome | None = None
        self.slot_count = 0

    # What a game defines.

    @abstractmethod
    def play(self) -> Flow[None]:
        """Run the hand to its last move, telling `engine.dealt` once when play can begin."""

    @abstractmethod
    def moves(self, seat: int, cards: Sequence[Face]) -> Sequence[M]:
        """Every legal move of a seat that must move now and holds `cards`."""

    @abstractmethod
    def check(self, seat: int, move: M, cards: Sequence[Face] | None) -> None:
        """Raise `Refusal` unless the move is legal. The seat does hold `move.cards`.

        With `cards` None, judge what the whole table can see. `play` must cope with any move
        that passes so, since a lie about the hidden cards comes out only at the audit.
        """

    @abstractmethod
    def default(self, seat: int, cards: Sequence[Face]) -> M:
        """The move of a seat whose time has run out."""

    @abstractmethod
    def view(self, seat: int | None, known: Known, moves: Sequence[M] = ()) -> V:
        """Build a view from the public state and the `known` faces, at any point of the hand."""

    @abstractmethod
    def score(self, cards: Revealed) -> Outcome:
        """Score the ended hand, changing nothing. Unopened cards count at their highest."""

    def fact(self, seat: int, question: str, cards: Sequence[Face]) -> bool:
        """The true answer to a question that `declare` asked about these cards."""
        raise NotImplementedError(question)

    def carry(self) -> Any:
        """What the next hand needs to know of this one, such as who deals."""
        return None

    @property
    def decided(self) -> bool:
        """Whether the hand can be scored although `play` has not finished, should someone go."""
        return False

    def forfeit(self, absent: Collection[int], rest: Sequence[int]) -> tuple[int, ...]:
        """Each seat's points when the `rest` give up this hand because the `absent` have gone."""
        return (0,) * self.seats

    # What `play` calls.

    def tell(self, code: str, /, **params: Any) -> None:
        self.events.append(Event(code, params))

    def new_slots(self, count: int) -> list[Slot]:
        self.slot_count += count
        return list(range(self.slot_count - count, self.slot_count))

    def shuffle(self, faces: Sequence[Face]) -> Flow[list[Slot]]:
        """A new pile of these faces, top card first."""
        slots = self.new_slots(len(faces))
        if len(slots) < 2:
            self.public.update(zip(slots, faces, strict=True))
        else:
            yield Shuffle(tuple(faces), tuple(slots))
        return slots

    def deal(self, slots: Mapping[int, Sequence[Slot]]) -> Flow[None]:
        """Put slots into hands. A slot that is already public stays so."""
        public, hidden = self.public, {}
        for seat, dealt in slots.items():
            if unseen := [slot for slot in dealt if slot not in public]:
                hidden[seat] = unseen
        if hidden:
            yield Deal(hidden)
        for seat, dealt in slots.items():
            self.give(seat, dealt)

    def give(self, seat: int, slots: Sequence[Slot]) -> None:
        """Add to a hand slots that are public, or that its seat has been let see."""
        self.held[seat] += tuple(slots)
        for slot in slots:
            if slot in self.public:
                self.exposed = {**self.exposed, slot: self.public[slot]}

    def open(self, slot: Slot) -> Flow[Face]:
        """Turn up a slot that nobody holds."""
        if slot not in self.public:
            (self.public[slot],) = yield Open((slot,))
        return self.public[slot]

    def toss(self, *bounds: int) -> Flow[Sequence[int]]:
        numbers: Sequence[int] = yield Toss(bounds)
        return numbers

    def choose(self, seat: int, *, routine: bool = False) -> Flow[tuple[M, Sequence[Slot]]]:
        """A seat's move and the slots that it laid, which are now public and out of its hand."""
        move, slots = yield Choose(seat, routine)
        self.take_out(seat, slots, move.cards)
        return move, slots

    def take_out(self, seat: int, slots: Sequence[Slot], faces: Sequence[Face]) -> None:
        """Turn up slots from a hand."""
        held = list(self.held[seat])
        for place, slot in enumerate(slots):
            held.remove(slot)
            self.public[slot] = faces[place]
        self.held[seat] = tuple(held)

    def sealed(self, seats: Sequence[int]) -> Flow[Mapping[int, M]]:
        moves: Mapping[int, M] = yield Sealed(tuple(seats))
        return moves

    def declare(
        self, seat: int, question: str, slots: Sequence[Slot], viewer: int | None = None
    ) -> Flow[bool]:
        answer: bool = yield Declare(seat, question, tuple(slots), viewer)
        return answer

    # What views and dealers call.

    def faces(self, slots: Sequence[Slot], known: Known) -> list[Face]:
        """The faces of slots that are all either known or public."""
        try:
            # Given one slot, `itemgetter` would return its face bare.
            return [*itemgetter(*slots)(known)] if len(slots) > 1 else [known[s] for s in slots]
        except KeyError:
            return [known.get(slot) or self.public[slot] for slot in slots]

    def sight(self, known: Known) -> Sight:
        """`View.sight` for a viewer who knows this much."""
        return Sight(tuple(self.held), {**known}, self.exposed, self.outcome)

    def lay(self, seat: int, move: M, known: Known, rng: Random | None = None) -> list[Slot]:
        """Check a move against the seat's hand, and pick the slots that it would lay."""
        return self.pick(seat, move, self.faces(self.held[seat], known), rng)

    def pick(
        self, seat: int, move: M, cards: Sequence[Face], rng: Random | None = None
    ) -> list[Slot]:
        """`lay`, for a caller who has the faces of the seat's slots already.

        Where others will see the slots, `rng` must be a secret one. If a seat always laid its first
        wood, they would know that every slot before it was no wood.
        """
        slots: list[Slot] = []
        for face in move.cards:
            held = zip(self.held[seat], cards, strict=True)
            copies = [slot for slot, card in held if card == face and slot not in slots]
            if not copies:
                raise self.not_held(face)
            # Of two copies, laying the one that all have seen gives less away.
            copies = [slot for slot in copies if slot in self.exposed][-1:] or copies
            slots.append(rng.choice(copies) if rng else copies[0])
        self.check(seat, move, cards)
        return slots

    @abstractmethod
    def not_held(self, face: Face) -> Refusal:
        """The refusal of a move that lays more of `face` than the hand holds."""
