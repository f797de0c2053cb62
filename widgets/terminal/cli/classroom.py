"""`classroom`: tables with no seat at them, relayed for pupils who accept no connections."""

import logging
import os
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from rich.console import Group
from rich.live import Live

from paizhuo.engine import Problem
from paizhuo.p2p import Table
from paizhuo.p2p.core.errors import TableError
from paizhuo.p2p.net import descriptors
from paizhuo.p2p.net.addresses import listen_address, local_hosts
from paizhuo.p2p.plugins import load_game
from paizhuo.p2p.storage.saved import Unopenable
from paizhuo.p2p.storage.unfinished import Classroom
from paizhuo.widgets.games.console.styler import BAD
from paizhuo.widgets.terminal.classroom import ClassBoard, Watch, summary
from paizhuo.widgets.terminal.cli.lines import opening_fields, result_fields
from paizhuo.widgets.terminal.cli.options import seat_count
from paizhuo.widgets.terminal.cli.process import Output

_REFRESH = 0.5
_DESCRIPTORS = 8
"""What a table holds besides one for each pupil and each local address: its journal and lock, its
port, four for mDNS, and one for a pupil who calls again."""


def run(out: Output, game: str, count: int, port: int, **terms: Any) -> int:
    loaded = load_game(game)
    if port + count > 65536:
        raise Problem("cli.classroom.ports", port=port, count=count)
    terms["seats"] = seat_count(loaded, terms["seats"])
    _make_room(count, terms["seats"])
    tables = {}
    with ExitStack() as undo:  # Nobody has seen a code yet, so half a class is not worth keeping.
        for number in range(1, count + 1):
            own = port and port + number - 1
            tables[number] = Table.host(loaded, name=None, port=own, classroom=number, **terms)
            undo.callback(tables[number].leave)
        undo.pop_all()
    return _relay(out, tables)


def reopen(out: Output, classroom: Classroom) -> int:
    """Take up an interrupted classroom. One table that will not open does not stop the rest."""
    _make_room(len(classroom.tables), classroom.first.terms.seats)
    tables, faults = {}, []
    with ExitStack() as undo:
        for number, saved in classroom.tables.items():
            try:
                tables[number] = undo.enter_context(Table.resume(saved))
            except TableError as cause:
                faults.append(Unopenable(saved.path, cause, saved.modified).problem)
        undo.pop_all()
    if not tables:
        raise faults[0]
    for fault in faults:
        out.fail(fault)
    return _relay(out, tables) or int(bool(faults))


def _make_room(count: int, seats: int) -> None:
    """Refuse now a class that would run out of descriptors as its pupils came."""
    descriptors.raise_limit()
    each = _DESCRIPTORS + len(local_hosts(listen_address(None))) + seats
    if (most := descriptors.spare(count * each) // each) < count:
        raise Problem("files.classroom.too-many", tables=count, seats=seats, most=most)


def _relay(out: Output, tables: Mapping[int, Table]) -> int:
    try:
        _touch(tables)
        _watch(out, tables)
    finally:
        end = Table.leave if _class_is_over(tables) else Table.close
        # Each lingers so that its players have the end, and they can all do so at once.
        with ThreadPoolExecutor(len(tables)) as pool:
            for table in tables.values():
                pool.submit(end if table.status.phase == "lobby" else Table.close, table)
        _touch(tables)
        for number, table in tables.items():
            if (table.status.record or table.status.error) and not out.as_json:
                out.show(*summary(out.styler, number, table.status))
        kept = [table.status.phase for table in tables.values() if table.journal.exists()]
        if kept:
            key = "unplayed" if set(kept) == {"lobby"} else "kept"
            print(out.words(f"files.classroom.{key}"), file=sys.stderr)
    return 1 if any(table.status.error for table in tables.values()) else 0


def _class_is_over(tables: Mapping[int, Table]) -> bool:
    """Whether some tables have been played out, and nobody sits at any other."""
    used = [table.status for table in tables.values() if table.status.players]
    return bool(used) and all(status.phase in ("finished", "caught") for status in used)


def _touch(tables: Mapping[int, Table]) -> None:
    """A table in its lobby writes nothing, but lapses only a day after it was last open."""
    for table in tables.values():
        with suppress(OSError):
            os.utime(table.journal)


class _TurnedAway(logging.Handler):
    """Counts the callers for whom there was no descriptor."""

    count = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.count += 1


@contextmanager
def _counting_turned_away() -> Iterator[_TurnedAway]:
    descriptors.shortage.addHandler(counter := _TurnedAway())
    try:
        yield counter
    finally:
        descriptors.shortage.removeHandler(counter)


def _watch(out: Output, tables: Mapping[int, Table]) -> None:
    watches = [Watch(number, table.status) for number, table in tables.items()]
    game = tables[min(tables)].game.name
    told: dict[tuple[int, str], object] = {}
    with ExitStack() as stack:
        turned_away, reported = stack.enter_context(_counting_turned_away()), 0
        live = None
        if out.redraws:
            live = stack.enter_context(Live(console=out.console, screen=True, auto_refresh=False))
        while True:
            now = time.monotonic()
            for watch in watches:
                watch.update(tables[watch.number].status, now)
            calls = turned_away.count
            shortage = Problem("files.classroom.turned-away", calls=calls)
            if live:
                warnings = [out.styler.tell(shortage, BAD)] if calls else []
                live.update(Group(*warnings, ClassBoard(out.styler, game, watches)), refresh=True)
            else:
                _tell_changes(out, watches, told)
                if calls > reported:
                    out.fail(shortage)
            reported = calls
            if all(watch.status.over for watch in watches):
                return
            time.sleep(_REFRESH)


def _tell_changes(
    out: Output, watches: Sequence[Watch], told: dict[tuple[int, str], object]
) -> None:
    """Every table's code first, then its progress, then its result: each only when it changes."""
    for event, fields_of in (("opened", _opened), ("progress", _progress), ("result", _result)):
        for watch in watches:
            fields = fields_of(out, watch)
            if fields and fields != told.get((watch.number, event)):
                told[watch.number, event] = fields
                if out.as_json:
                    out.emit(event=event, table=watch.number, **fields)
                elif event == "opened":
                    out.note("cli.classroom.opened", number=watch.number, **fields)
                    if fields["link"]:
                        out.note("cli.classroom.link", link=fields["link"])
                elif event == "progress":
                    out.show(watch.line(out.styler))


def _opened(out: Output, watch: Watch) -> dict[str, Any]:
    return {} if watch.status.over else opening_fields(watch.status)


def _progress(out: Output, watch: Watch) -> dict[str, Any]:
    status = watch.status
    if status.over or not status.players:
        return {}
    fields = {"phase": status.phase, "hand": status.hand, "names": status.names}
    return {**fields, "stalled": watch.stalled, "absent": status.absent}


def _result(out: Output, watch: Watch) -> dict[str, Any]:
    status = watch.status
    error = out.error_fields(status.error) if status.error else {}
    return {**result_fields(status, status.record), **error} if status.over else {}
