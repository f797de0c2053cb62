"""Choosing a record to replay."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from paizhuo.p2p import limits
from paizhuo.p2p.core.errors import Unreadable
from paizhuo.p2p.plugins import KNOWN_GAMES
from paizhuo.p2p.storage.home import home
from paizhuo.widgets.presenter.titles import game_title
from paizhuo.widgets.scenes.markup import Child, control, h
from paizhuo.widgets.scenes.room.replay import Recording, start_replay
from paizhuo.widgets.scenes.room.screen import Screen, section
from paizhuo.widgets.text.words import Words

if TYPE_CHECKING:
    from paizhuo.widgets.scenes.room.room import Room

LISTED = 30


def _title(words: Words, path: Path) -> str:
    """A record's name starts with its game, unless someone has renamed it."""
    names = [name for name in KNOWN_GAMES if path.stem.startswith(f"{name}-")]
    return game_title(words, max(names, key=len, default=path.stem))


def _saved() -> Iterator[tuple[float, Path]]:
    """Each record with its time. A link that leads nowhere is none, and nor is a folder."""
    for path in (home() / "records").glob("*.jsonl"):
        with suppress(OSError):
            if path.is_file():
                yield path.stat().st_mtime, path


def _read_upload(content: bytes) -> Recording:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "record.jsonl"
        path.write_bytes(content)
        return Recording(path)


class RecordsScreen(Screen):
    def __init__(self, room: "Room") -> None:
        super().__init__(room)
        self._latest = sorted(_saved(), reverse=True)[:LISTED]
        self._upload = bytearray()

    def title(self) -> str:
        return self.words("room.way.replay")

    def draw(self) -> Child:
        words = self.words
        rows = [
            h(
                "li",
                "",
                h("div", "", h("strong", "", _title(words, path))),
                h("span", "quiet", f"{datetime.fromtimestamp(saved):%Y-%m-%d %H:%M}"),
                self.button(f"replay:{path.stem}", partial(self._open, path)),
            )
            for saved, path in self._latest
        ]
        # The browser's own file button would speak the browser's language.
        chooser = control("file", self._receive, h("input", "unseen", type="file"))
        return h(
            "div",
            "column",
            section(
                words("room.records"),
                h("ul", "list", rows) if rows else h("p", "quiet", words("room.records.none")),
                h("label", "button primary", words("room.do.file"), chooser),
            ),
        )

    def _open(self, path: Path) -> None:
        start_replay(self.room, partial(Recording, path))

    def _receive(self, file: Mapping[str, Any], chunk: memoryview) -> None:
        if file["size"] > limits.RECORD:
            raise Unreadable("table.error.large-record", limit=limits.RECORD >> 20)
        self._upload[file["at"] :] = chunk
        if len(self._upload) == file["size"]:
            content, self._upload = bytes(self._upload), bytearray()
            start_replay(self.room, partial(_read_upload, content))
