"""Standard input as lines of UTF-8."""

import io
import sys
from collections.abc import Iterator

from paizhuo.engine import Problem

LONGEST_LINE = 10_000
"""Characters in one line. A whole deck takes under 1,000."""
_LONGEST_BYTES = 4 * (LONGEST_LINE + 1)


def stdin_lines() -> Iterator[str | Problem]:
    """Each line, or what is wrong with it. No part of a bad line is passed on."""
    if sys.stdin is None:
        return
    # Unbuffered, since Python cannot exit while a thread holds a buffered reader's lock.
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stdin:
        pending = b""
        while chunk := stdin.read(1 << 16):
            for piece in io.BytesIO(chunk):
                pending = (pending + piece)[: _LONGEST_BYTES + 1]
                if piece.endswith(b"\n"):
                    yield from _decoded(pending)
                    pending = b""
        yield from _decoded(pending)


def _decoded(data: bytes) -> Iterator[str | Problem]:
    """One line, or several if they end in carriage returns alone."""
    too_long = Problem("files.long-line", most=LONGEST_LINE)
    if len(data) > _LONGEST_BYTES:
        yield too_long
        return
    for line in data.splitlines():
        try:
            text = line.decode("utf-8-sig")
        except UnicodeDecodeError:
            yield Problem("cli.cases.encoding")
        else:
            yield too_long if len(text) > LONGEST_LINE else text
