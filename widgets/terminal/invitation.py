"""A table's invitation in a terminal: what to type, and a QR code in block characters."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from paizhuo.widgets.games.console.styler import KEY, QUIET, WARN, Styler
from paizhuo.widgets.presenter.invitation import Invitation, qr_modules

_MARGIN = 2
"""Half of what the standard asks, so that a lobby fits in 24 rows."""
_BLOCKS = {(False, False): "█", (False, True): "▀", (True, False): "▄", (True, True): " "}
"""By whether the upper and the lower module are dark."""
_INK = "#ffffff on #000000"
"""Not the named colours, which a terminal's theme may change."""
_BESIDE = 40
"""Columns that text needs beside the code."""


def invitation_lines(styler: Styler, invited: Invitation) -> Iterator[Text]:
    code = invited.code
    yield styler("terminal.invite.code", KEY, code=code)
    yield styler("terminal.invite.join", code=code)
    yield styler("terminal.invite.by-address", QUIET)
    yield from (Text(f"  paizhuo join {code} --at {at}", QUIET) for at in invited.addresses)
    if invited.phone_address:
        yield styler("terminal.invite.phone", address=invited.phone_address)
    if invited.small_print:
        yield styler.tell(invited.small_print, QUIET if invited.link else WARN)


def qr_code(console: Console, link: str | None) -> Sequence[Text]:
    """The code's lines, or none where a camera could not read them."""
    if not link or not console.is_terminal or console.options.ascii_only:
        return ()
    lines = _qr_lines(link)
    return [Text(line, _INK) for line in lines] if len(lines[0]) <= console.width else ()


@lru_cache(maxsize=16)
def _qr_lines(link: str) -> list[str]:
    rows = qr_modules(link, _MARGIN)
    pairs = zip_longest(rows[::2], rows[1::2], fillvalue=[False] * len(rows))
    return ["".join(_BLOCKS[both] for both in zip(*pair, strict=True)) for pair in pairs]


def fits_beside(console: Console, code: Sequence[Text]) -> bool:
    """Whether the window has room for the whole code, with text beside it and a prompt below."""
    return bool(code) and len(code) + 2 <= console.height and len(code[0]) + _BESIDE < console.width


def beside(
    styler: Styler, invited: Invitation, code: Sequence[Text], panel: Sequence[RenderableType]
) -> RenderableType:
    """A lobby's panel, with the invitation kept in view. A short window cuts the top off both."""
    typed = styler("terminal.invite.scan", address=invited.phone_address)
    left = Group(*panel, "", styler("terminal.invite.code", KEY, code=invited.code), typed)
    grid = Table.grid(padding=(0, 1), expand=True)
    grid.add_column(ratio=1, overflow="fold")
    grid.add_column(width=len(code[0]), vertical="bottom")
    grid.add_row(left, Group(*code))
    return grid
