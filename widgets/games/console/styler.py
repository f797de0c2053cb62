"""Words and cards as styled text. Nothing here parses markup, so a name is always only text."""

import errno
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import IO, Any, NamedTuple

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.text import Text

from paizhuo.engine import Event, Problem
from paizhuo.widgets.presenter.notices import Notice
from paizhuo.widgets.scenes.looks import look_of
from paizhuo.widgets.text.words import Part, Words

GOOD, BAD, WARN, QUIET, KEY = "green", "bold red", "bold color(172)", "dim", "bold cyan"
TONES = {"plain": "", "quiet": QUIET, "good": GOOD, "warning": WARN, "bad": BAD}
_LONG_WORD = 24
"""Cells in a path or a run of Chinese, which the terminal had better fold itself."""


class Colour(NamedTuple):
    """A card's style in a sentence, and as a card. Both read on light and dark backgrounds."""

    word: str
    chip: str


_COLOURS = {
    "red": Colour("color(196)", "color(231) on color(160)"),
    "yellow": Colour("color(178)", "color(16) on color(220)"),
    "green": Colour("color(34)", "color(231) on color(28)"),
    "white": Colour("bold", "color(16) on color(253)"),
    "teal": Colour("color(37)", "color(231) on color(30)"),
    "blue": Colour("color(33)", "color(231) on color(26)"),
    "magenta": Colour("color(170)", "color(231) on color(127)"),
    "violet": Colour("color(105)", "color(231) on color(55)"),
}


def colour_of(game: str, face: str) -> Colour:
    return _COLOURS[look_of(game).colours.get(face, "white")]


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with 1, which means misconduct here."""
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")


def plain_console(file: IO[str] | None = None, **options: Any) -> Console:
    file = file or sys.stdout
    return _Console(file=file, markup=False, highlight=False, emoji=False, **options)


def show(console: Console, items: Iterable[RenderableType]) -> None:
    """Print, breaking a sentence only for a terminal, and only where it has spaces to break at."""
    with console:
        for item in items:
            whole = isinstance(item, Text) and (
                not console.is_terminal or max(map(cell_len, item.plain.split(" "))) > _LONG_WORD
            )
            console.print(item, soft_wrap=whole)


@dataclass(frozen=True)
class Styler:
    """Turns catalogue keys and events into styled text. Without colour, cards get brackets."""

    words: Words
    coloured: bool = False

    @classmethod
    def of(cls, console: Console, words: Words) -> "Styler":
        return cls(words, console.color_system is not None and not console.no_color)

    @property
    def chinese(self) -> bool:
        return self.words.language != "en"

    def naming(self, names: Sequence[str]) -> "Styler":
        return replace(self, words=Words(self.words.language, names))

    def __call__(self, key: str, style: str = "", /, **params: Any) -> Text:
        return Text.assemble(*map(self._run, self.words.parts(key, **params)), style=style)

    def tell(self, what: Event | Problem, style: str = "") -> Text:
        return self(what.code, style, **what.params)

    def notice(self, notice: Notice) -> Text:
        return self.tell(notice.event, TONES[notice.tone])

    def _run(self, part: Part) -> tuple[str, str]:
        game, is_card, face = (part.key or "").partition(".card.")
        if is_card:
            glyph = "" if self.chinese else self.words(f"{game}.glyph.{face}") + " "
            return glyph + part.text, colour_of(game, face).word
        return part.text, "" if part.seat is None else "bold"

    def chip(self, colour: Colour, label: str) -> Text:
        """A card: on its colour, or between brackets where there is no colour."""
        if self.coloured:
            return Text.assemble((f" {label} ", colour.chip))
        return Text(f"[{label}]")


def signed(points: int) -> Text:
    return Text(f"{points:+}" if points else "0", GOOD if points > 0 else "red" if points else "")
