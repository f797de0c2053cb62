"""What a game may ask of its dealer.

A card in play is a *slot*: a number whose *face* is hidden, known to some seats, or public.
"""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from msgspec import Struct

Face: TypeAlias = str
Slot: TypeAlias = int


class Shuffle(Struct, frozen=True):
    """Hide two or more public faces in these new slots, in uniform order. No answer."""

    faces: Sequence[Face]
    slots: Sequence[Slot]


class Deal(Struct, frozen=True):
    """Let each seat, and only that seat, see its hidden slots. No answer."""

    slots: Mapping[int, Sequence[Slot]]


class Open(Struct, frozen=True):
    """Show everyone these hidden slots, which nobody holds. Answer: their faces."""

    slots: Sequence[Slot]


class Toss(Struct, frozen=True):
    """Answer: for each bound, a uniform number from 0 up to but not including it."""

    bounds: Sequence[int]


class Choose(Struct, frozen=True):
    """Have a seat move. Answer: the move, and the slots that it lays, in `move.cards` order.

    A `routine` choice with one legal move is made without asking a person.
    """

    seat: int
    routine: bool = False


class Sealed(Struct, frozen=True):
    """Have these seats move at once, laying no cards. Answer: each seat's move."""

    seats: tuple[int, ...]


class Declare(Struct, frozen=True):
    """Have a seat answer a question about slots that it knows. Answer: yes or no.

    With a `viewer`, the slots are shown to that seat alone, which checks the answer at once.
    Otherwise it stands until the audit.
    """

    seat: int
    question: str
    slots: Sequence[Slot]
    viewer: int | None = None


Request: TypeAlias = Shuffle | Deal | Open | Toss | Choose | Sealed | Declare


def movers(request: Request | None) -> tuple[int, ...]:
    """The seats from which this request wants a move."""
    if isinstance(request, Choose):
        return (request.seat,)
    return request.seats if isinstance(request, Sealed) else ()
