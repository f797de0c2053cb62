"""The real `paizhuo` command in processes of its own: running it, its start-up, and its bots."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from benchmarks.figures import Figure, at_least, at_most, scaled
from paizhuo.engine.games import GAMES
from paizhuo.p2p.net.addresses import LOOPBACK

_COMMAND = "-m", "paizhuo.widgets"
_HEAVY = {"twisted", "IPython", "ipykernel", "ipywidgets", "jupyter_core", "jupyterlab"}
_STARTS = [
    ("--help",),
    ("score", "rKAE gPPP"),
    ("score", "rKAE gPPP", "--json"),
    ("answers", "wood / fire water"),
    ("play", "five-elements", "--seats", "2", "--json"),  # It steps away at its first question.
]
_TOURNAMENT_HANDS = {"five-elements": 1000, "four-colours": 12_000}
_SEED = 1225
"""No bot was tuned on it."""


class Command:
    """A command under `--json`. `poll` reads what it has printed, and samples what it uses."""

    def __init__(self, process: psutil.Popen, out: Path, err: Path) -> None:
        self.lines: list[dict[str, Any]] = []
        self.seconds = 0.0
        self.memory = self.peak = 0.0
        """Resident, in megabytes."""
        self._process, self._out, self._err = process, out, err
        self._read = 0

    def poll(self) -> bool:
        """Whether it is still running. Raises if it has failed."""
        with suppress(psutil.NoSuchProcess):
            # Windows starts a virtual environment's Python as the child of a small launcher.
            family = [self._process, *(self._process.children() if psutil.WINDOWS else ())]
            self.seconds = sum(sum(each.cpu_times()[:2]) for each in family)
            self.memory = sum(each.memory_info().rss for each in family) / 1e6 or self.memory
            self.peak = max(self.peak, self.memory)
        code = self._process.poll()
        if self._out.stat().st_size > self._read:
            whole = self._out.read_bytes()[self._read :].rpartition(b"\n")
            self._read += len(whole[0] + whole[1])
            self.lines += map(json.loads, whole[0].splitlines())
        if code:
            why = self._err.read_text(encoding="utf-8")
            raise RuntimeError(f"{self._process.args} exited with {code}: {why}")
        return code is None

    def events(self, event: str) -> list[dict[str, Any]]:
        return [line for line in self.lines if line.get("event") == event]


class Shell:
    """Starts commands on loopback, in a home of their own, with bytecode cached as a user's is."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self._folder, self._stack, self._serials = folder, stack, count()
        self._env = {**os.environ, "PAIZHUO_HOME": str(folder), "PAIZHUO_LISTEN": LOOPBACK}
        self._env.pop("PYTHONDONTWRITEBYTECODE", None)

    def python(self, *args: str) -> subprocess.CompletedProcess[str]:
        line = [sys.executable, *args]
        return subprocess.run(
            line, input="", env=self._env, capture_output=True, encoding="utf-8", check=True
        )

    def run(self, *args: object) -> list[dict[str, Any]]:
        printed = self.python(*_COMMAND, *map(str, args), "--json").stdout
        return list(map(json.loads, printed.splitlines()))

    def start(self, *args: object) -> Command:
        serial = next(self._serials)
        out, err = self._folder / f"{serial}.out", self._folder / f"{serial}.err"
        line = [sys.executable, *_COMMAND, *map(str, args), "--json"]
        with out.open("wb") as stdout, err.open("wb") as stderr:
            streams: dict[str, Any] = {"stdout": stdout, "stderr": stderr}
            process = psutil.Popen(line, env=self._env, stdin=subprocess.DEVNULL, **streams)
        self._stack.callback(_end, process)
        return Command(process, out, err)


def _end(process: psutil.Popen) -> None:
    with suppress(psutil.NoSuchProcess):
        process.kill()
    process.wait()


@contextmanager
def open_shell() -> Iterator[Shell]:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        yield Shell(Path(folder), stack)


def packages_loaded(shell: Shell, args: Sequence[str]) -> set[str]:
    trace = shell.python("-X", "importtime", *_COMMAND, *args).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in trace.splitlines()}


def start_up(effort: float) -> Iterator[Figure]:
    lines: dict[str, Sequence[str]] = {"python -c pass": ("-c", "pass")}
    lines |= {subprocess.list2cmdline(["paizhuo", *args]): (*_COMMAND, *args) for args in _STARTS}
    with open_shell() as shell:
        times: dict[str, list[float]] = {name: [] for name in lines}
        for _ in range(1 + scaled(11, effort)):
            for name, args in lines.items():
                began = time.perf_counter()
                shell.python(*args)
                times[name].append(1000 * (time.perf_counter() - began))
        for name, (_, *cached) in times.items():
            yield Figure(
                "{command}: median {median:.0f} ms, best {best:.0f} ms.",
                command=name,
                median=median(cached),
                best=min(cached),
            )
        heavy = len(_HEAVY & packages_loaded(shell, _STARTS[1]))
        yield Figure(
            "Packages of Twisted or Jupyter that score imports: {heavy}.",
            at_most(0, heavy),
            heavy=heavy,
        )


def tournament(shell: Shell, game: str, level: str, hands: int) -> Figure:
    bots = [word for bot in (level, *["easy"] * 3) for word in ("--bot", bot)]
    standing, *_ = shell.run("simulate", game, "--seed", _SEED, "--hands", hands, *bots)
    best = level == list(GAMES[game].bots)[-1]
    aim = at_least(0.35, standing["share"]) if best else None
    return Figure(
        "{game}, {bot} against three easy bots, {hands:,} hands. Its share of those "
        "won: {share:.3f} (95%: {low:.3f} to {high:.3f}).",
        aim,
        game=game,
        **standing,
    )


def bots(effort: float) -> Iterator[Figure]:
    with open_shell() as shell:
        for game, hands in _TOURNAMENT_HANDS.items():
            for level in list(GAMES[game].bots)[1:]:
                yield tournament(shell, game, level, 4 * scaled(hands // 4, effort))
