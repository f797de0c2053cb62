"""Any game in the terminal: its public state by name, the hand, and numbered moves."""

from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from paizhuo.engine import Event, View
from paizhuo.engine.game import tidy
from paizhuo.widgets.games.console.layout import Flow, join
from paizhuo.widgets.games.console.renderer import TextRenderer
from paizhuo.widgets.games.console.styler import Styler
from paizhuo.widgets.games.plain.public import public_items


class PlainText(TextRenderer[View[Any]]):
    """Writes a game from its view alone, knowing none of its rules."""

    rules = Event("board.no-rules")

    def read(self, view: View[Any], text: str) -> Any:
        """A legal move in any case of letters, or only its cards if no other move lays the same."""
        typed = tidy(text).split()
        for spelling in (str, lambda move: " ".join(move.cards)):
            meant = [move for move in view.moves if tidy(spelling(move)).split() == typed]
            if len(meant) == 1:
                return meant[0]
        return self.game.move(text)

    def _items(self, styler: Styler, view: View[Any], seat: int | None) -> list[Text]:
        return [
            join([f"{item.label}:", *self.cards(styler, item.cards), item.text])
            for item in public_items(self.game, view, seat)
        ]

    def seat(self, styler: Styler, view: View[Any], seat: int) -> Text:
        return join([super().seat(styler, view, seat), *self._items(styler, view, seat)], "  ")

    def centre(
        self, styler: Styler, view: View[Any], *, whole: bool = False
    ) -> Iterator[RenderableType]:
        yield Flow.of(self._items(styler, view, None), gap=3)


RENDERER = PlainText
