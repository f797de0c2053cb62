"""The room: a top bar over one screen at a time, and the table that it has open."""

import threading
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from paizhuo.engine import Event, Problem
from paizhuo.p2p.table import Table
from paizhuo.widgets.jupyter.surface import Surface
from paizhuo.widgets.scenes import preferences
from paizhuo.widgets.scenes.looks import static
from paizhuo.widgets.scenes.markup import Child, Node, button, flags, h
from paizhuo.widgets.scenes.pieces import notice, say
from paizhuo.widgets.scenes.room.bar import bar
from paizhuo.widgets.scenes.room.lobby import LobbyScreen
from paizhuo.widgets.scenes.room.screen import Screen
from paizhuo.widgets.scenes.room.table import TableScreen
from paizhuo.widgets.text.words import Words

T = TypeVar("T")


def _own_fault(fault: Exception) -> Problem:
    return Problem("room.error.own-fault", why=type(fault).__name__)


class Room(Surface):
    """The lobby and all that follows from it. `table` is the open `Table`, if there is one.

    `Room(table)` shows a table that is open already, and closes it when the room is closed.
    """

    _css = Surface._css + static("paizhuo.widgets.scenes", "room.css")
    replay_seat: int | None = 0
    """From whose side a record is first shown."""

    def __init__(
        self,
        table: Table | None = None,
        *,
        language: str | None = None,
        pace: float | None = None,
        page: bool = False,
    ) -> None:
        saved = preferences.load()
        self.pace = preferences.PACES[saved.pace] if pace is None else pace
        self.notice: Event | Problem | None = None
        self.dialog: Callable[[], tuple[str, Child]] | None = None
        """Gives the title and the content of what lies over the screen."""
        self._page = page
        self._live: TableScreen | None = None
        self._screens: list[Screen] = [LobbyScreen(self)]
        self._job: Event | None = None
        super().__init__(language or preferences.language(), saved.theme, saved.large)
        if table:
            self.sit(table)

    @property
    def table(self) -> Table | None:
        return self._live.table if self._live else None

    def close(self) -> None:
        """Step away from the table, and take the widget off the page."""
        if self.comm is not None:
            with self._lock:
                self._job, live, self._live = None, self._live, None
            if live:
                live.stop()
                live.table.close()
        super().close()

    # What screens call.

    def go(self, screen: Screen) -> None:
        self._screens.append(screen)
        self.notice = self.dialog = None

    def back(self) -> None:
        self._screens.pop()
        self.notice = self.dialog = None
        if len(self._screens) == 1:
            self._screens = [LobbyScreen(self)]

    def ask(self, dialog: Callable[[], tuple[str, Child]] | None) -> None:
        self.dialog, self.notice = dialog, None

    def sit(self, table: Table, again: Callable[[], object] | None = None) -> None:
        """Show a table. `again` opens another like it."""
        with self._lock:
            self._live = TableScreen(self, table, self._changing, again)
            self.turn_to()

    def turn_to(self, *screens: Screen) -> None:
        """Show the table or else the lobby, with these screens over it."""
        with self._changing():
            self._screens = [LobbyScreen(self), *filter(None, [self._live]), *screens]
            self.notice = self.dialog = None

    def rise(self, *, for_good: bool = False, then: Callable[[], object] | None = None) -> None:
        """Close the table and go back to the lobby."""
        assert self._live
        live, self._live = self._live, None
        live.stop()
        self.turn_to()

        def closed(_: None) -> None:
            self.turn_to()
            if then:
                then()

        self.work("room.busy.closing", live.table.leave if for_good else live.table.close, closed)

    def work(
        self,
        busy: str,
        task: Callable[[], T],
        done: Callable[[T], object],
        undo: Callable[[T], object] | None = None,
    ) -> None:
        """Do something slow on another thread. If the person gives up on it, `undo` tidies up."""
        job = self._job = Event(busy)
        self.notice = None

        def run() -> None:
            results: list[T] = []
            failure = None
            try:
                results.append(task())
            except Problem as problem:
                failure = problem
            except Exception as fault:
                failure = _own_fault(fault)
                raise
            finally:
                with self._changing():
                    if self._job is job:
                        self._job, self.notice = None, failure
                        if results:
                            self._attempt(partial(done, results.pop()))
            if results and undo:
                undo(results[0])

        self.meanwhile(run)

    def meanwhile(self, task: Callable[[], None]) -> None:
        threading.Thread(target=task, name="paizhuo-room", daemon=True).start()

    def enter(
        self, busy: str, task: Callable[[], Table], again: Callable[[], object] | None = None
    ) -> None:
        self.work(busy, task, partial(self.sit, again=again), Table.close)

    # Drawing.

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            super()._attempt(action)
        except Exception as fault:
            # ipywidgets sends the traceback to a log, which a page of its own does not have.
            self.notice = _own_fault(fault)
            raise

    def _refuse(self, problem: Problem) -> None:
        if self.dialog:
            self.notice = problem
        else:
            self._screens[-1].refuse(problem)

    def _content(self) -> tuple[str, Child]:
        words, screen = Words(self.language), self._screens[-1]
        over = self._overlay(words)
        called = self._live and screen is not self._live and self._live.must_move
        main = h(
            "div",
            "main",
            notice(words, Event("room.table-waits") if called else None),
            not over and notice(words, self.notice),
            h("div", "screen", screen.draw(), data_key=id(screen)),
        )
        under = h("div", "under-dialog", bar(screen), main, inert=bool(over))
        return f"room {flags(page=self._page)}", [under, over]

    def _overlay(self, words: Words) -> Node | None:
        if self._job:
            title, leave, way_out = words.tell(self._job), self._give_up, "room.do.cancel"
            content: Child = h("div", "spinner", aria_hidden=True)
        elif self.dialog:
            title, content = self.dialog()
            leave, way_out = partial(self.ask, None), "room.do.close"
        else:
            return None
        close = button(
            "close", leave, "button small", words(way_out), aria_keyshortcuts="Escape", data_focus=1
        )
        dialog = h(
            "div",
            "panel stack dialog",
            h("div", "row spaced", h("h2", "title", say(words, title)), close),
            notice(words, self.notice),
            content,
            role="dialog",
            aria_modal=True,
            aria_label=title,
        )
        return h("div", "scrim", dialog, data_key=f"dialog-{title}")

    def _give_up(self) -> None:
        self._job = None
