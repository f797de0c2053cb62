"""Running the command line, in this process or in another."""

import json
import queue
import subprocess
import sys
import threading
from contextlib import contextmanager
from typing import NamedTuple

import pytest

from paizhuo.widgets.terminal.cli import main

PATIENCE = 180
COMMAND = [sys.executable, "-m", "paizhuo.widgets"]
RESULT = ("scores", "head", "fingerprint", "cheater")

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or terminals")


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def paizhuo(capsys, monkeypatch, tmp_path):
    """Call `main` here, with `stdin` as the bytes of its standard input."""

    def run(*args, stdin=b""):
        typed = tmp_path / "stdin"
        typed.write_bytes(stdin.encode() if isinstance(stdin, str) else stdin)
        with monkeypatch.context() as patch, typed.open(encoding="ascii") as file:
            patch.setattr(sys, "stdin", file)
            # Set here so that what --lang and --listen change is undone.
            patch.setenv("PAIZHUO_LANG", "en")
            patch.setenv("PAIZHUO_LISTEN", "127.0.0.1")
            code = main([str(arg) for arg in args])
        return Ran(code, *capsys.readouterr())

    return run


class Process(subprocess.Popen):
    """A command under `--json`, whose lines can be waited for."""

    def __init__(self, args):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        super().__init__([*COMMAND, *map(str, args), "--json"], encoding="utf-8", **pipes)
        self.seen = []
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        for line in self.stdout:
            self._lines.put(line)
        self._lines.put(None)

    def _more(self):
        while line := self._lines.get(timeout=PATIENCE):
            self.seen.append(json.loads(line))
            yield self.seen[-1]

    def expect(self, *keys, **values):
        for line in self._more():
            if line.keys() >= set(keys) and all(line.get(k) == v for k, v in values.items()):
                return line
        raise AssertionError(f"no {keys} {values} in {self.seen[-3:]}: {self.stderr.read()}")

    def type(self, line):
        print(line, file=self.stdin, flush=True)

    def finish(self, code=0):
        """Its last line, once it has exited."""
        list(self._more())
        self.err = self.stderr.read()
        assert self.wait(PATIENCE) == code, self.err
        assert "Traceback" not in self.err
        return self.seen[-1]


@contextmanager
def started(*args):
    with Process(args) as process:
        try:
            yield process
        finally:
            process.kill()
            process.wait()


def result(line):
    return {field: line[field] for field in RESULT}
