"""Live tables on loopback, with each peer in a process of its own: how long players wait."""

import multiprocessing
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from statistics import median
from threading import Barrier
from typing import Any, TypeVar

from benchmarks.figures import Figure, at_most, scaled
from paizhuo.engine.games import GAMES
from paizhuo.p2p import Status, Table

T = TypeVar("T")
PATIENCE = 300
_THINKING = 0.2
"""Seconds before each move, so that what is timed starts from a quiet table."""
_MOVES = 8
_MOVE_AIM_MS = 20


@dataclass(frozen=True)
class Chair:
    """What a process needs to find its table, and to keep in step with the others."""

    number: int
    seats: int
    game: str
    home: Path
    invitations: Any
    barrier: Barrier

    def sit(self, **options: Any) -> Table:
        options |= {"name": f"P{self.number}", "lan": False, "home": self.home}
        if self.number:
            code, address = self.invitations.get(timeout=PATIENCE)
            return Table.join(code, at=address, **options)
        table = Table.host(self.game, seats=self.seats, hands=1, **options)
        for _ in range(self.seats - 1):
            self.invitations.put((table.status.code, table.status.addresses[0]))
        return table


@contextmanager
def company(seats: int) -> Iterator[Callable[[Callable[[Chair], T], str], list[T]]]:
    """A function that has each of so many processes play its part at a new table."""
    context = multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as home,
        context.Manager() as manager,
        ProcessPoolExecutor(seats, context) as pool,
    ):
        shared = Path(home), manager.Queue(), manager.Barrier(seats, timeout=PATIENCE)
        yield lambda part, game: list(
            pool.map(part, [Chair(number, seats, game, *shared) for number in range(seats)])
        )


def _until(table: Table, condition: Callable[[Status], object]) -> Status:
    status = table.wait(condition, PATIENCE)
    if status.error:
        raise status.error
    return status


@dataclass
class Diary:
    """When things happened at one peer, by a clock that every process shares."""

    agreed: float = 0
    dealt: float = 0
    moved: dict[int, float] = field(default_factory=dict)
    """By step."""
    reached: list[tuple[int, float]] = field(default_factory=list)
    """Each status's step, and when a front end was given it."""

    def note(self, status: Status) -> None:
        now = time.perf_counter()
        if status.view and not self.dealt:
            self.dealt = now
        if status.step:
            self.reached.append((status.step.number, now))


def play_as_a_person(chair: Chair) -> Diary:
    """Drive the table as a front end does, for the first few moves of a hand."""
    diary, rng = Diary(), Random()

    def enough(status: Status) -> bool:
        return bool(status.results) or sum(s.kind == "move" for s in status.steps) >= _MOVES

    with chair.sit() as table:
        table.subscribe(diary.note)
        _until(table, lambda status: len(status.players) == chair.seats)
        chair.barrier.wait()
        diary.agreed = time.perf_counter()
        table.agree()
        while not enough(status := _until(table, lambda status: status.asked or enough(status))):
            assert status.step and status.view
            move = table.game.bot("easy")(status.view, rng)
            time.sleep(_THINKING)
            if status.step.kind == "move":
                diary.moved[status.step.number] = time.perf_counter()
            table.act(move)
        chair.barrier.wait()
    return diary


def time_to_deal(diaries: Sequence[Diary]) -> float:
    return max(diary.dealt for diary in diaries) - max(diary.agreed for diary in diaries)


def times_to_spread(diaries: Sequence[Diary]) -> list[float]:
    """For each move, how long until the last peer had gone past its step."""
    return [
        max(min(at for reached, at in peer.reached if reached > step) for peer in diaries) - moved
        for diary in diaries
        for step, moved in diary.moved.items()
    ]


def waiting(effort: float) -> Iterator[Figure]:
    with company(4) as play:
        for game in GAMES:
            tables = [play(play_as_a_person, game) for _ in range(scaled(5, effort))]
            deals = list(map(time_to_deal, tables))
            yield Figure(
                "{game}, from the last agreement to cards in every hand: median {median:.2f} s,"
                " worst {worst:.2f} s.",
                game=game,
                median=median(deals),
                worst=max(deals),
            )
            moves = [1000 * seconds for table in tables for seconds in times_to_spread(table)]
            aim = at_most(_MOVE_AIM_MS, median(moves))
            yield Figure(
                "{game}, from a move to every peer showing it: median {median:.1f} ms, worst "
                "{worst:.1f} ms, of {moves} moves.",
                aim,
                game=game,
                median=median(moves),
                worst=max(moves),
                moves=len(moves),
            )
