"""The first screen: the ways to a table."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from paizhuo.p2p.saved import Saved, saved_tables
from paizhuo.p2p.table import Table
from paizhuo.widgets.board.markup import Child, Node, button, h
from paizhuo.widgets.board.pieces import card
from paizhuo.widgets.room.joining import Join
from paizhuo.widgets.room.records import Records
from paizhuo.widgets.room.screen import Screen, game_title, section
from paizhuo.widgets.room.setup import SAMPLES, Setup

if TYPE_CHECKING:
    from paizhuo.widgets.room.room import Room


class Home(Screen):
    def __init__(self, room: "Room") -> None:
        super().__init__(room)
        self._saved = saved_tables()

    def tools(self) -> Child:
        return None

    def draw(self) -> Child:
        words = self.words
        fans = [h("div", "spray", [card(words, f) for f in faces]) for faces in SAMPLES.values()]
        hero = h(
            "div",
            "felt hero",
            h("div", "", fans[0], aria_hidden=True),
            h("div", "stack", h("h2", "", words("room.name")), h("p", "", words("room.promise"))),
            h("div", "", fans[1], aria_hidden=True),
        )
        ways = [
            self._way("bots", partial(Setup, lan=False)),
            self._way("host", partial(Setup, lan=True)),
            self._way("join", partial(Join, watch=False)),
            self._way("watch", partial(Join, watch=True)),
            self._way("replay", Records),
        ]
        unfinished = h("ul", "list", map(self._unfinished, self._saved))
        return h(
            "div",
            "column wide",
            hero,
            h("nav", "ways", ways),
            bool(self._saved) and section(words("room.unfinished"), unfinished),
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

    def _unfinished(self, saved: Saved) -> Node:
        words = self.words
        about = words(
            "room.saved.in-use" if saved.in_use else "room.saved",
            players=saved.players,
            time=f"{datetime.fromtimestamp(saved.modified):%Y-%m-%d %H:%M}",
        )
        title = game_title(words, saved.game)
        if saved.name:
            title = words("room.saved.as", game=title, name=saved.name)
        resume = partial(Table.resume, saved, pace=self.room.pace)

        def leave() -> None:
            room = self.room
            room.work("room.busy.closing", lambda: resume().leave(), lambda _: room.turn_to())

        return h(
            "li",
            "",
            h("div", "", h("strong", "", title), h("p", "quiet", about)),
            self.button(f"forget:{saved.path.stem}", self.confirming("leave", leave), "danger"),
            self.button(
                f"resume:{saved.path.stem}",
                partial(self.room.enter, "room.busy.resuming", resume),
                "primary",
            ),
        )
