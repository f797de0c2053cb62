"""JSON Lines files whose first line names their format and its version."""

import codecs
from collections.abc import Iterator
from functools import partial
from typing import Any, BinaryIO

import msgspec

from paizhuo.p2p import limits
from paizhuo.p2p.core.errors import Garbage, Unreadable
from paizhuo.p2p.core.signing import decode


class Header(msgspec.Struct, frozen=True):
    format: str
    version: int


_HEADER = msgspec.json.Decoder(Header)


def line(value: Any) -> bytes:
    return msgspec.json.encode(value) + b"\n"


def lines(file: BinaryIO) -> Iterator[bytes]:
    """The file's lines, none longer than a frame, so that no file can fill the memory."""
    for text in iter(partial(file.readline, limits.FRAME + 1), b""):
        if len(text) > limits.FRAME:
            raise Unreadable("table.error.long-line", limit=limits.FRAME // 1024)
        yield text


def read_header(file: BinaryIO, ours: Header) -> None:
    """Raises `Unreadable` unless the file is in this format, at this version or an earlier."""
    what = ours.format.removeprefix("paizhuo-")
    try:
        found = decode(_HEADER, file.readline(limits.FRAME).removeprefix(codecs.BOM_UTF8))
    except Garbage:
        found = None
    if found is None or found.format != ours.format:
        raise Unreadable("table.error.not-format", what=what)
    if not 1 <= found.version <= ours.version:
        raise Unreadable("table.error.version", what=what, found=found.version, ours=ours.version)
