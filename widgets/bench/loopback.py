"""Live tables on loopback, with each peer in a process of its own: CPU, bytes and waiting."""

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
from typing import Any, NamedTuple, TypeVar

from paizhuo.engine.games import GAMES
from paizhuo.p2p import Status, Table
from paizhuo.widgets.bench.figures import Figure, at_most, ratios, scaled
from paizhuo.widgets.bench.tap import Tap

T = TypeVar("T")
PATIENCE = 300
_THINKING = 0.2
"""Seconds before each move, so that what is timed starts from a quiet table."""
_MOVES = 8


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


class Cost(NamedTuple):
    """One peer's, for one hand."""

    seconds: float
    cryptography: float
    sent: int
    messages: int
    record: int


def play_a_hand(chair: Chair) -> Cost:
    tap = Tap()
    with tap.attached(), chair.sit(auto="easy") as table:
        status = _until(table, lambda status: status.over)
    if status.phase != "finished" or status.record is None:
        raise RuntimeError(f"the table ended as {status.phase}")
    chair.barrier.wait()
    began = time.process_time()
    tap.replay()
    alone = time.process_time() - began
    record = status.record.read_bytes()
    # Its other two lines are the header and the charter.
    return Cost(tap.seconds, alone, tap.sent, len(record.splitlines()) - 2, len(record))


def beside_its_cryptography(effort: float) -> Iterator[Figure]:
    with company(4) as play:
        for game in GAMES:
            hands: list[list[Cost]] = [play(play_a_hand, game) for _ in range(scaled(9, effort))]
            whole = [sum(peer.seconds for peer in hand) for hand in hands]
            alone = [sum(peer.cryptography for peer in hand) for hand in hands]
            slower = ratios(whole, alone)
            aim = at_most(1.5, slower["ratio"])
            seconds = {"whole": median(whole), "alone": median(alone)}
            yield Figure("bench.hand", aim, game=game, **seconds, **slower)
            yield Figure(
                "bench.bytes",
                game=game,
                sent=median(sum(peer.sent for peer in hand) for hand in hands) / 1000,
                messages=median(hand[0].messages for hand in hands),
                record=median(hand[0].record for hand in hands) / 1000,
            )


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
            yield Figure("bench.start", game=game, median=median(deals), worst=max(deals))
            moves = [1000 * seconds for table in tables for seconds in times_to_spread(table)]
            yield Figure(
                "bench.move", game=game, median=median(moves), worst=max(moves), moves=len(moves)
            )
