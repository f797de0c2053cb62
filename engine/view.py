"""What passes between a hand and its players: moves, views, events and the outcome."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Protocol, Self, TypeAlias, TypeVar

from msgspec import Struct

from paizhuo.engine.errors import NotationError
from paizhuo.engine.requests import Face

Hands: TypeAlias = tuple[tuple[Face | None, ...], ...]

_LONGEST_MOVE = 1000


class Move(Protocol):
    """An immutable decision. `str(move)` is its notation, which `Game.move` reads back."""

    @property
    def cards(self) -> tuple[Face, ...]:
        """The cards that it lays face up from the hand."""


@dataclass(frozen=True, init=False, repr=False)
class SimpleMove:
    """A word, and any cards that it lays. Neither may contain a space.

    >>> SimpleMove("play", "r7") == SimpleMove.read("play r7")
    True
    """

    word: str
    cards: tuple[Face, ...]

    def __init__(self, word: str, *cards: Face) -> None:
        object.__setattr__(self, "word", word)
        object.__setattr__(self, "cards", cards)

    @classmethod
    def read(cls, text: str) -> Self:
        words = text.split()
        if not words or len(text) > _LONGEST_MOVE or not "".join(words).isprintable():
            raise NotationError("engine.no-move")
        return cls(*words)

    def __str__(self) -> str:
        return " ".join((self.word, *self.cards))

    def __repr__(self) -> str:
        return f"<Move {self}>"


M = TypeVar("M", bound=Move)


class Event(Struct, frozen=True):
    """Something to narrate. Its parameters are plain data.

    `code` is a catalogue key, such as `engine.dealt`, or else the text itself, such as
    `{seat:name} wins.`
    """

    code: str
    params: Mapping[str, Any] = {}


def is_key(code: str) -> bool:
    """Whether the code of an event or a problem is a catalogue key, and not the text itself."""
    return re.fullmatch(r"[a-z0-9-]+\.\S+", code) is not None


class Outcome(Struct, frozen=True):
    """How a hand ended. `cards` is what each seat had left, or None if it was not audited."""

    winner: int | None
    scores: tuple[int, ...]
    cards: tuple[tuple[Face, ...] | None, ...]


class View(Struct, Generic[M], frozen=True, dict=True):
    """What one seat knows, and all that a bot gets. A spectator's `seat` is None."""

    seat: int | None
    hands: Hands
    """Every seat's cards, with None for each that the viewer has not seen."""
    moves: tuple[M, ...]
    """The legal moves: none unless this seat must move now."""
    outcome: Outcome | None

    @cached_property
    def cards(self) -> tuple[Face, ...]:
        """This seat's cards, sorted."""
        if self.seat is None:
            return ()
        return self.in_order(card for card in self.hands[self.seat] if card)

    @staticmethod
    def in_order(cards: Iterable[Face]) -> tuple[Face, ...]:
        return tuple(sorted(cards))


class SimpleView(View[M], frozen=True):
    """The view of a game that defines none of its own."""

    table: Mapping[str, Any]
    """What everyone can see, from `Hand.table`."""


V = TypeVar("V", bound=View[Any])
