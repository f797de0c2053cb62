"""The first screen: the ways to a table."""

from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from paizhuo.engine import Event, Problem
from paizhuo.p2p.storage.saved import Saved, Unopenable, set_aside
from paizhuo.p2p.storage.unfinished import Classroom, unfinished
from paizhuo.p2p.table import Table
from paizhuo.widgets.presenter.titles import game_title
from paizhuo.widgets.scenes.looks import LOOKS
from paizhuo.widgets.scenes.markup import Child, Node, button, h
from paizhuo.widgets.scenes.pieces import card
from paizhuo.widgets.scenes.room.joining import JoinScreen
from paizhuo.widgets.scenes.room.records import RecordsScreen
from paizhuo.widgets.scenes.room.screen import Screen, section
from paizhuo.widgets.scenes.room.setup import SetupScreen

if TYPE_CHECKING:
    from paizhuo.widgets.scenes.room.room import Room


def _give_up(saved: Saved) -> Unopenable | None:
    """Some damage shows only as the match is played through."""
    try:
        table = Table.resume(saved)
    except Problem as cause:
        return Unopenable(saved.path, cause, saved.modified) if saved.path.exists() else None
    table.leave()
    return None


def _when(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment):%Y-%m-%d %H:%M}"


class LobbyScreen(Screen):
    def __init__(self, room: "Room") -> None:
        super().__init__(room)
        self._saved, self._unopenable = unfinished()

    def tools(self) -> Child:
        return None

    def draw(self) -> Child:
        words = self.words
        fans = [
            h("div", "spray", [card(words, f) for f in look.samples]) for look in LOOKS.values()
        ]
        hero = h(
            "div",
            "felt hero",
            h("div", "", fans[0], aria_hidden=True),
            h("div", "stack", h("h2", "", words("room.name")), h("p", "", words("room.promise"))),
            h("div", "", fans[1], aria_hidden=True),
        )
        ways = [
            self._way("bots", partial(SetupScreen, lan=False)),
            self._way("host", partial(SetupScreen, lan=True)),
            self._way("join", partial(JoinScreen, watch=False)),
            self._way("watch", partial(JoinScreen, watch=True)),
            self._way("replay", RecordsScreen),
        ]
        rows = [*map(self._unfinished, self._saved), *map(self._stuck, self._unopenable)]
        return h(
            "div",
            "column wide",
            hero,
            h("nav", "ways", ways),
            bool(rows) and section(words("room.unfinished"), h("ul", "list", rows)),
        )

    def _way(self, name: str, screen: Callable[["Room"], Screen]) -> Node:
        return button(
            name,
            lambda: self.room.go(screen(self.room)),
            f"way-in {name}",
            h("strong", "", self.words(f"room.way.{name}")),
            h("span", "", self.words(f"room.way.{name}.about")),
            data_focus=name == "bots",
        )

    def _unfinished(self, each: Saved | Classroom) -> Node:
        if isinstance(each, Saved):
            return self._table(each)
        return self._table(each.first) if each.is_lone_relay else self._classroom(each)

    def _table(self, saved: Saved) -> Node:
        words = self.words
        key = "room.saved.in-use" if saved.in_use else "room.saved"
        title = game_title(words, saved.game)
        if name := words("files.watcher") if saved.role == "watcher" else saved.name:
            title = words("room.saved.as", game=title, name=name)
        resume = partial(Table.resume, saved, pace=self.room.pace)
        return self._row(
            saved.path,
            title,
            words(key, players=saved.players, time=_when(saved.modified)),
            self.confirming("leave", partial(self._leave, [saved])),
            self.button(
                f"resume:{saved.path.stem}",
                partial(self.room.enter, "room.busy.resuming", resume),
                "primary",
            ),
        )

    def _classroom(self, classroom: Classroom) -> Node:
        words, first = self.words, classroom.first
        key = "files.classroom.open" if classroom.in_use else "files.classroom.closed"
        return self._row(
            first.path,
            words("files.classroom.title", game=game_title(words, first.game)),
            words(key, tables=list(classroom.tables), time=_when(classroom.modified)),
            self.confirming("leave", partial(self._leave, classroom.tables.values())),
        )

    def _stuck(self, journal: Unopenable) -> Node:
        title = self.words("files.journal.title")
        about = self.words("files.journal.about", path=str(journal.path), why=journal.cause)
        give_up = partial(self._offer_aside, journal)
        return self._row(journal.path, title, h("span", "path", about), give_up)

    def _row(
        self, path: Path, title: str, about: Child, give_up: Callable[[], None], *more: Node
    ) -> Node:
        text = h("div", "", h("strong", "", title), h("p", "quiet", about))
        return h("li", "", text, self.button(f"forget:{path.stem}", give_up, "danger"), more)

    def _leave(self, tables: Collection[Saved]) -> None:
        def leave() -> list[Unopenable]:
            with ThreadPoolExecutor(len(tables)) as pool:
                return list(filter(None, pool.map(_give_up, tables)))

        def left(stuck: list[Unopenable]) -> None:
            self.room.turn_to()
            if stuck:
                self._offer_aside(stuck[0])

        self.room.work("room.busy.closing", leave, left)

    def _offer_aside(self, journal: Unopenable) -> None:
        """A later release or a repair may yet open it, so it is renamed, and never deleted."""

        def confirm() -> None:
            kept = set_aside(journal.path)
            self.room.turn_to()
            self.room.notice = Event("files.journal.kept", {"path": str(kept)})

        def dialog() -> tuple[str, Child]:
            words = self.words
            return words("files.journal.title"), [
                h("p", "", words("files.journal.about", path=journal.path.name, why=journal.cause)),
                h("p", "", words("files.journal.aside")),
                self.button("confirm", confirm, "danger"),
            ]

        self.room.ask(dialog)
