"""What one seat sees of a hand of Five Elements."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from paizhuo.engine import view
from paizhuo.engine.five_elements import reasons
from paizhuo.engine.five_elements.cards import in_order
from paizhuo.engine.five_elements.moves import Move
from paizhuo.engine.five_elements.rules import (
    Facing,
    Play,
    TurnState,
    open_plays,
    passed_over,
    plays_by_move,
)
from paizhuo.engine.hand import Settings
from paizhuo.engine.requests import Face, Slot
from paizhuo.engine.view import Event


class Turn(Struct, frozen=True):
    """A move as the whole table saw it. `held` is the seat's slots just before it."""

    seat: int
    facing: Facing
    move: Move
    held: tuple[Slot, ...]
    laid: tuple[Slot, ...]


class Pile(Struct, frozen=True):
    """Cards shuffled face down: all know which they are, but not which slot has which."""

    slots: Sequence[Slot]
    faces: tuple[Face, ...]


class Challenge(Struct, frozen=True):
    """A play that the seat to move may challenge. The loser would draw `stake` cards."""

    accused: int
    move: Move
    stake: int


class Verdict(Struct, frozen=True):
    """How a challenge ended. `cards` is the hand shown, or None to a viewer who did not see it."""

    challenger: int
    accused: int
    move: Move
    bluff: bool
    cards: tuple[Face, ...] | None = None


class View(view.View[Move], frozen=True, kw_only=True):
    """One seat's cards and everything public, with what a bot or a board works out from them."""

    slots: tuple[tuple[Slot, ...], ...]
    """The slot of each card of `hands`."""
    settings: Settings
    order: tuple[int, ...]
    """The seats as they sit, clockwise."""
    dealer: int | None
    clockwise: bool
    turn: int | None
    """Whose turn it is: None before the first and after the last."""
    state: TurnState | None
    """None until an element has been turned up."""
    stock: int
    """How many cards it has."""
    discards: tuple[Face, ...]
    """Bottom card first."""
    reshuffles: int
    top: Move | None
    """The last play, or the card turned up."""
    verdict: Verdict | None
    """The last challenge, until its challenger moves again."""
    turns: tuple[Turn, ...]
    """Every move so far."""
    piles: tuple[Pile, ...]
    """The deck less the cards turned up, then each stock rebuilt from the discards."""

    in_order = staticmethod(in_order)

    @property
    def facing(self) -> Facing | None:
        return self.state.facing if self.state else None

    @property
    def answers(self) -> tuple[Face, ...]:
        """The elements that answer what is faced."""
        return self.state.facing.answers if self.state else ()

    @property
    def pot(self) -> int:
        return self.state.pot if self.state else 0

    @property
    def situation(self) -> Event | None:
        """What the seat to move faces, what answers it and why, and the cost of not answering."""
        return reasons.faced(self.state) if self.state and self.turn is not None else None

    @property
    def challenge(self) -> Challenge | None:
        # The turn stays with the accused while they draw for a forgotten alarm.
        if not (self.state and self.state.stake) or self.turn in (None, self.turns[-1].seat):
            return None
        return Challenge(self.turns[-1].seat, self.turns[-1].move, self.state.stake)

    @property
    def current(self) -> TurnState:
        """`state`, for callers who know that play has begun."""
        if self.state is None:
            raise ValueError("play has not begun")
        return self.state

    @property
    def mover(self) -> int:
        """`turn`, for callers who know that play is under way."""
        if self.turn is None:
            raise ValueError("it is nobody's turn")
        return self.turn

    def neighbour(self, seat: int, steps: int = 1) -> int:
        """The seat so many places on in the direction of play."""
        place = self.order.index(seat) + (steps if self.clockwise else -steps)
        return self.order[place % len(self.order)]

    def seen(self) -> dict[Slot, Face]:
        """The face of each slot that has been laid, or that this viewer knows in a hand."""
        seen: dict[Slot, Face] = {}
        for slots, cards in zip(self.slots, self.hands, strict=True):
            seen.update({slot: card for slot, card in zip(slots, cards, strict=True) if card})
        for turn in self.turns:
            seen.update(zip(turn.laid, turn.move.cards, strict=True))
        return seen

    def unseen(self) -> list[Pile]:
        """What is left of each pile without the cards that this viewer has seen.

        These slots are the unknown cards of `hands` and, last of all, the stock.
        """
        seen, piles = self.seen(), []
        for pile in self.piles:
            faces = Counter(pile.faces)
            faces.subtract(filter(None, map(seen.get, pile.slots)))
            hidden = tuple(slot for slot in pile.slots if slot not in seen)
            piles.append(Pile(hidden, tuple(faces.elements())))
        return piles

    # Each of these takes one of `moves`, with or without its alarm.

    def play(self, move: Move) -> Play | None:
        """What a move lays, and leaves for the next player. None if it lays nothing."""
        return plays_by_move(self.current.facing)[move] if move.cards else None

    def kind(self, move: Move) -> str:
        """A play's `Kind`, or else draw, stop or challenge."""
        play = self.play(move)
        return play.kind if play else move.action

    def bluff(self, move: Move) -> Event | None:
        """Why the move would be a bluff, or None if it is honest."""
        play, facing = self.play(move), self.current.facing
        passed = play and passed_over(facing, play, open_plays(facing, self.cards))
        return reasons.bluff(passed) if passed else None

    def label(self, move: Move) -> Event:
        return reasons.label(self.current, move)
