"""`simulate`: a tournament spread over every core."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager

from msgspec import structs
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table

from paizhuo.engine import Problem
from paizhuo.engine.game import tidy
from paizhuo.engine.games import find_game
from paizhuo.engine.tournament import BotResult, DealResult, Tournament
from paizhuo.widgets.games.console.styler import QUIET, plain_console
from paizhuo.widgets.terminal.bots import load_bot
from paizhuo.widgets.terminal.cli.process import Output
from paizhuo.widgets.text.words import printable


def run(
    out: Output, name: str, specs: Sequence[str], hands: int, seed: str, rules: Mapping[str, str]
) -> int:
    game = find_game(name)
    weakest, *stronger = game.bots
    specs = specs or [*stronger[:1], *[weakest] * 4][:4]
    if len(specs) not in game.seats:
        low, high = game.seats[0], game.seats[-1]
        raise Problem("cli.simulate.bots", given=len(specs), low=low, high=high)
    bots = [load_bot(spec, game) for spec in specs]
    tournament = Tournament(game, bots, hands=hands, seed=tidy(seed), rules=rules)
    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bar = Progress(*columns, console=plain_console(sys.stderr), redirect_stdout=False)
    results = []
    with _played(tournament) as deals, bar:
        task = bar.add_task("", total=hands)
        for deal in deals:
            results.append(deal)
            bar.advance(task, deal.hands)
    standings = tournament.standings(results)
    if out.as_json:
        for standing in standings:
            out.emit(**structs.asdict(standing))
    else:
        won, chance = sum(standing.wins for standing in standings), 1 / len(bots)
        summary = out.styler("cli.simulate.summary", QUIET, hands=hands, won=won, chance=chance)
        out.show(_table(out, standings), summary)
    return 0


@contextmanager
def _played(tournament: Tournament) -> Iterator[Iterator[DealResult]]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # Windows cannot wait on more than 61 workers.
    workers = min(cores or 1, len(tournament.deals), 61)
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, context, _start_worker) as pool:
        try:
            # Workers inherit this, so that a Ctrl-C while they start is ours alone too.
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            futures = [pool.submit(_play, tournament, each) for each in _chunks(tournament.deals)]
            signal.signal(signal.SIGINT, handler)
            yield (deal for future in futures for deal in _result(future))
        except BrokenExecutor:
            raise Problem("cli.simulate.died") from None
        except BaseException:
            for worker in multiprocessing.active_children():
                worker.kill()
            raise


def _result(future: Future[list[DealResult]]) -> list[DealResult]:
    while not wait([future], timeout=0.5).done:  # On Windows an endless wait ignores Ctrl-C.
        pass
    return future.result()


def _chunks(deals: range) -> Iterator[range]:
    """Small at first, so that slow bots move the bar, and at last, so that no core idles."""
    done = 0
    while done < len(deals):
        size = 1 + min(done, len(deals) - done) // 100
        yield deals[done : done + size]
        done += size


def _play(tournament: Tournament, deals: range) -> list[DealResult]:
    return [tournament.play(deal) for deal in deals]


def _start_worker() -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr  # A bot may print.
    threading.Thread(target=follow_parent, daemon=True).start()


def _table(out: Output, standings: Sequence[BotResult]) -> Table:
    table = Table(box=None, pad_edge=False)
    for column in ("bot", "share", "interval", "wins", "points"):
        title = out.words(f"cli.simulate.column.{column}")
        table.add_column(title, justify="left" if column == "bot" else "right")
    for each in standings:
        interval = out.words("cli.simulate.interval", low=each.low, high=each.high)
        figures = f"{each.share:.1%}", interval, str(each.wins), f"{each.points:+.2f}"
        table.add_row(printable(each.bot), *figures)
    return table
