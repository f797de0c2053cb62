"""Many tables at once, and one long match, through the commands that people run."""

import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.commands import Command, Shell, open_shell
from benchmarks.figures import Figure, at_least, at_most, scaled
from paizhuo.engine.games import GAMES
from paizhuo.p2p import verify

USUAL_HANDS = 2
_SAMPLE_SECONDS = 0.1
_PATIENCE = 1800
_FLAT = 1.3
"""Hands differ in length, so two halves of a match may differ this much by chance."""


def follow(commands: Sequence[Command], until: Callable[[], object] = lambda: False) -> None:
    """Sample the commands until they have all ended, or `until` holds."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        running = [command.poll() for command in commands]
        if until() or not any(running):
            return
        if time.monotonic() > deadline:
            raise TimeoutError(f"{sum(running)} commands are still running")
        time.sleep(_SAMPLE_SECONDS)


def _join(shell: Shell, opening: dict[str, Any], number: int, *options: str) -> Command:
    where = opening["code"], "--at", opening["address"]
    return shell.start("join", *where, "--name", f"P{number}", "--auto", *options)


def _warm(shell: Shell) -> None:
    """Leave the bytecode of a table cached."""
    shell.run("play", "five-elements", "--seats", 2)


def finished_alike(results: Sequence[dict[str, Any]], relayed: dict[str, Any], hands: int) -> int:
    """How many of a table's players ended a whole match on the chain that its relay has."""
    whole = True, hands, None, relayed["head"]
    return sum((r["finished"], r["hands"], r["cheater"], r["head"]) == whole for r in results)


def fill_a_classroom(shell: Shell, game: str, tables: int, seats: int, hands: int) -> list[Figure]:
    teacher = shell.start("classroom", game, "--tables", tables, "--seats", seats, "--hands", hands)
    follow([teacher], lambda: len(teacher.events("opened")) >= tables)
    began = time.perf_counter()
    groups = {
        opening["table"]: [_join(shell, opening, seat, "--no-accept") for seat in range(seats)]
        for opening in teacher.events("opened")
    }
    pupils = [pupil for group in groups.values() for pupil in group]
    follow([teacher, *pupils])
    wall = time.perf_counter() - began
    finished = sum(
        finished_alike([pupil.lines[-1] for pupil in groups[result["table"]]], result, hands)
        for result in teacher.events("result")
    )
    peak, seconds = max(p.peak for p in pupils), median(p.seconds for p in pupils)
    size = {"game": game, "tables": tables, "players": len(pupils), "hands": hands}
    everyone = at_least(len(pupils), finished)
    return [
        Figure(
            "{game}, {tables} tables, {hands} hands each: {wall:.0f} s. Of {players} "
            "players, {finished} finished.",
            everyone,
            **size,
            wall=wall,
            finished=finished,
        ),
        Figure(
            "A player: median {seconds:.1f} s of CPU, and at the highest {peak:.0f} MB.",
            at_most(100, peak),
            seconds=seconds,
            peak=peak,
        ),
        Figure(
            "The classroom: {seconds:.1f} s of CPU, and {peak:.0f} MB.",
            seconds=teacher.seconds,
            peak=teacher.peak,
        ),
    ]


def classroom(effort: float) -> Iterator[Figure]:
    for game in GAMES:
        with open_shell() as shell:
            _warm(shell)
            yield from fill_a_classroom(shell, game, scaled(8, effort), 4, USUAL_HANDS)


def halves(totals: Sequence[float]) -> dict[str, float]:
    """The cost of a hand early and late in a match, from the running total after each hand.

    The first hand is left out, since its total includes starting up.
    """
    middle = len(totals) // 2
    early = (totals[middle] - totals[0]) / middle
    late = (totals[-1] - totals[-1 - middle]) / middle
    return {"early": early, "late": late, "ratio": late / early}


def play_at_length(shell: Shell, game: str, seats: int, hands: int) -> Iterator[Figure]:
    host = shell.start("host", game, "--seats", seats, "--hands", hands, "--auto", "--no-lan")
    follow([host], lambda: host.lines)
    peers = [host, *(_join(shell, host.lines[0], seat, "--no-lan") for seat in range(1, seats))]
    seconds: list[float] = []
    memory = []
    while len(seconds) < hands:
        follow(peers, lambda: len(host.events("scored")) > len(seconds))
        seconds.append(sum(peer.seconds for peer in peers))
        memory.append(max(peer.memory for peer in peers))
    follow(peers)
    if finished_alike([peer.lines[-1] for peer in peers], host.lines[-1], hands) < seats:
        raise RuntimeError("the peers did not all finish the match")
    playing = halves(seconds)
    yield Figure(
        "{game}, {hands} hands: {early:.2f} s of CPU a hand in the first half, and "
        "{late:.2f} s in the second: {ratio:.2f}×.",
        at_most(_FLAT, playing["ratio"]),
        game=game,
        hands=hands,
        **playing,
    )
    usual, peak = memory[USUAL_HANDS - 1], max(peer.peak for peer in peers)
    growth = peak / usual
    yield Figure(
        "A peer's memory: {usual:.1f} MB after two hands, and {peak:.1f} MB at the "
        "highest: {ratio:.2f}×.",
        at_most(1.1, growth),
        usual=usual,
        peak=peak,
        ratio=growth,
    )

    totals = _verify(Path(host.lines[-1]["record"]))
    checking = halves(totals)
    aim = at_most(_FLAT, checking["ratio"])
    yield Figure(
        "Verifying: {usual:.2f} s for two hands, and {all:.2f} s for all. A hand takes "
        "{early:.2f} s in the first half, and {late:.2f} s in the second: {ratio:.2f}×.",
        aim,
        usual=totals[USUAL_HANDS - 1],
        all=totals[-1],
        **checking,
    )


def _verify(record: Path) -> list[float]:
    """The CPU seconds spent by the end of each hand."""
    totals: list[float] = []
    began = time.process_time()
    report = verify(record, on_hand=lambda *_: totals.append(time.process_time() - began))
    if report.verdict != "sound":
        raise RuntimeError(f"the record is {report.verdict}")
    return totals


def long_match(effort: float) -> Iterator[Figure]:
    for game in GAMES:
        with open_shell() as shell:
            _warm(shell)
            yield from play_at_length(shell, game, 4, max(4, scaled(10 * USUAL_HANDS, effort)))
