"""`classroom`: tables with no seat at them, relayed for pupils who accept no connections."""

import sys
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any

from rich.live import Live

from paizhuo.engine import Problem
from paizhuo.engine.games import find_game
from paizhuo.p2p import Table
from paizhuo.p2p.saved import Saved
from paizhuo.widgets.cli.lines import opening_fields, result_fields
from paizhuo.widgets.cli.process import Output
from paizhuo.widgets.terminal.classroom import ClassBoard, Watch, summary

_REFRESH = 0.5


def run(out: Output, game_name: str, count: int, port: int, **terms: Any) -> int:
    game = find_game(game_name)
    if port + count > 65536:
        raise Problem("cli.classroom.ports", port=port, count=count)
    ports = [port and port + index for index in range(count)]
    return _relay(out, (Table.host(game, name=None, port=each, **terms) for each in ports))


def reopen(out: Output, saved: Sequence[Saved]) -> int:
    """Take up the tables of a classroom that was interrupted, in the order they were opened."""
    return _relay(out, map(Table.resume, sorted(each.path for each in saved)))


def _relay(out: Output, opening: Iterable[Table]) -> int:
    tables: list[Table] = []
    try:
        tables.extend(opening)
        _watch(out, tables)
    finally:
        # Each lingers so that its players have the end, and they can all do so at once.
        with ThreadPoolExecutor(len(tables) or 1) as pool:
            pool.map(Table.close, tables)
        for number, table in enumerate(tables, 1):
            if (table.status.record or table.status.error) and not out.as_json:
                out.show(*summary(out.ink, number, table.status))
        if any(table.journal.exists() for table in tables):
            print(out.words("cli.classroom.resumable"), file=sys.stderr)
    return 1 if any(table.status.error for table in tables) else 0


def _watch(out: Output, tables: Sequence[Table]) -> None:
    watches = [Watch(number, table.status) for number, table in enumerate(tables, 1)]
    told: dict[tuple[int, str], object] = {}
    with ExitStack() as stack:
        live = None
        if out.redraws:
            live = stack.enter_context(Live(console=out.console, screen=True, auto_refresh=False))
        while True:
            now = time.monotonic()
            for watch, table in zip(watches, tables, strict=True):
                watch.update(table.status, now)
            if live:
                live.update(ClassBoard(out.ink, tables[0].game.name, watches), refresh=True)
            else:
                _tell_changes(out, watches, told)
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
                elif event == "progress":
                    out.show(watch.line(out.ink))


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
