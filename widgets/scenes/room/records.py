"""Choosing a record to replay."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from paizhuo.p2p import limits
from paizhuo.p2p.core.errors import Unreadable
from paizhuo.p2p.plugins import KNOWN_GAMES
from paizhuo.widgets.presenter.titles import game_title
from paizhuo.widgets.scenes.markup import Child, control, h
from paizhuo.widgets.scenes.room.replay import start_replay
from paizhuo.widgets.scenes.room.screen import Navigator, Screen, date_and_time, section
from paizhuo.widgets.text.words import Words

LISTED = 30


def _title(words: Words, path: Path) -> str:
    """A record's name starts with its game, unless someone has renamed it."""
    names = [name for name in KNOWN_GAMES if path.stem.startswith(f"{name}-")]
    return game_title(words, max(names, key=len, default=path.stem))


class RecordsScreen(Screen):
    """Lists the latest records, and takes one from a file."""

    name = "records"

    def __init__(self, room: Navigator) -> None:
        super().__init__(room)
        self._latest = sorted(room.host.store.records(), reverse=True)[:LISTED]
        self._upload = bytearray()

    def title(self) -> str:
        return self.words("room.way.replay")

    def draw(self) -> Child:
        words = self.words
        rows = [
            h(
                "li",
                "",
                h(
                    "div",
                    "",
                    h("strong", "", _title(words, path)),
                    h("p", "quiet", date_and_time(saved)),
                ),
                self.button(f"replay:{path.stem}", partial(start_replay, self.room, path)),
                self.download(path),
            )
            for saved, path in self._latest
        ]
        # The browser's own file button would speak the browser's language.
        field = h("input", "unseen", type="file", data_limit=limits.RECORD)
        chooser = control("file", self._receive, field)
        return h(
            "div",
            "column",
            section(
                words("room.records"),
                h("ul", "list", rows) if rows else h("p", "quiet", words("room.records.none")),
                h("label", "button primary", words("room.do.file"), chooser),
            ),
        )

    def _receive(self, file: Mapping[str, Any], chunk: bytes) -> None:
        if file["size"] > limits.RECORD:
            raise Unreadable("table.error.large-record", limit=limits.RECORD >> 20)
        self._upload[file["at"] :] = chunk
        if len(self._upload) == file["size"]:
            content, self._upload = bytes(self._upload), bytearray()
            start_replay(self.room, content)
