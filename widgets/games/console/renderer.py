"""What the terminal needs to know of a game. Each game's `terminal.py` fills it in."""

from collections.abc import Iterator, Sequence
from typing import Any, Generic

from rich.console import RenderableType
from rich.text import Text

from paizhuo.engine import Event
from paizhuo.engine.game import AnyGame
from paizhuo.engine.view import V
from paizhuo.widgets.games.console.layout import Flow, join, menu
from paizhuo.widgets.games.console.styler import Styler, colour_of
from paizhuo.widgets.text.words import printable


class TextRenderer(Generic[V]):
    """Draws one game's views and moves as text, and reads the moves that are typed."""

    examples: Sequence[str] = ()
    """Moves in notation, for the help."""
    rules = Event("terminal.rules.more")
    """Enough to start playing, on one screen."""

    def __init__(self, game: AnyGame) -> None:
        self.game = game

    # Moves.

    def read(self, view: V, text: str) -> Any:
        return self.game.move(text)

    def label(self, view: V, move: Any) -> Event:
        return Event("terminal.text", {"text": str(move)})

    def warning(self, view: V, move: Any) -> Event | None:
        """Why the player should be asked again before this move is made."""
        return None

    def moves(self, styler: Styler, view: V) -> Iterator[RenderableType]:
        yield menu(styler.tell(self.label(view, move)) for move in view.moves)

    # The table.

    def cards(self, styler: Styler, cards: Sequence[str]) -> list[Text]:
        return [styler.chip(colour_of(self.game.name, card), printable(card)) for card in cards]

    def order(self, view: V) -> Sequence[int]:
        """The seats as they sit."""
        return range(len(view.hands))

    def seat(self, styler: Styler, view: V, seat: int) -> Text:
        """What everyone can see in front of a seat."""
        return styler("terminal.cards", count=len(view.hands[seat]))

    def centre(self, styler: Styler, view: V, *, whole: bool = False) -> Iterator[RenderableType]:
        """The middle of the table: `whole` adds what would not fit under the log."""
        yield from ()

    def situation(self, view: V) -> Event | None:
        """What the seat to move faces, and why."""
        return None

    def hand(self, styler: Styler, view: V) -> Iterator[RenderableType]:
        yield Flow.of([styler("terminal.your-hand"), *self.cards(styler, view.cards)])

    # The log.

    def secrets(self, styler: Styler, before: V | None, view: V) -> Iterator[RenderableType]:
        """What the viewer alone has learnt since an earlier view of the same hand."""
        yield from ()

    def ending(self, styler: Styler, view: V) -> Iterator[RenderableType]:
        """How the points of a scored hand came about."""
        yield from ()

    def left(self, styler: Styler, view: V, cards: Sequence[str]) -> Text:
        """The cards that a seat held at the end."""
        return join(self.cards(styler, cards))
