"""Setting pieces of text side by side, whatever the width of their characters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from rich.console import Console, ConsoleOptions, RenderResult
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from paizhuo.widgets.games.console.styler import KEY, QUIET


def join(items: Iterable[Text | str], gap: str = " ") -> Text:
    return Text(gap).join(Text(item) if isinstance(item, str) else item for item in items if item)


def pad(text: Text, width: int) -> Text:
    """Text that fills exactly so many cells, whatever the width of its characters."""
    padded = Text.assemble(text)
    padded.truncate(width, overflow="ellipsis", pad=True)
    return padded


def heading(title: Text | str = "") -> Rule:
    return Rule(Text.assemble(("── ", QUIET), title) if title else "", align="left", style=QUIET)


def grid(*justify: Any) -> Table:
    """Indented columns, of which only the last wraps."""
    table = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
    for number, side in enumerate(justify, 1):
        table.add_column(justify=side, no_wrap=number < len(justify), overflow="fold")
    return table


def numbered(number: int, label: Text) -> Text:
    return Text.assemble((f"{number:>2})", KEY), " ", label)


@dataclass(frozen=True)
class Flow:
    """Blocks of one or more lines, side by side. A row breaks between blocks, never in one."""

    blocks: Sequence[Sequence[Text]]
    gap: int = 1

    @classmethod
    def of(cls, items: Iterable[Text], gap: int = 1) -> "Flow":
        return cls([[item] for item in items], gap)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        rows: list[list[list[Text]]] = []
        room = 0
        for block in self.blocks:
            width = max(line.cell_len for line in block)
            if width > room:
                rows.append([])
                room = options.max_width
            rows[-1].append([pad(line, width) for line in block])
            room -= width + self.gap
        for row in rows:
            for lines in zip(*row, strict=True):
                line = Text(" " * self.gap).join(lines)
                if not line.spans or line.spans[-1].end < len(line):
                    line.rstrip()
                yield line


def menu(labels: Iterable[Text]) -> Flow:
    return Flow.of((numbered(number, label) for number, label in enumerate(labels, 1)), gap=2)
