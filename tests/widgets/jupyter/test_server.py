import json
import os
import signal
import socket

import pytest

from paizhuo.engine import Problem
from paizhuo.widgets import explain
from paizhuo.widgets.jupyter import child
from paizhuo.widgets.jupyter.server import serve

SERVER = """
import asyncio, json, os, pathlib, signal, sys

async def main():
    loop, stopped = asyncio.get_running_loop(), asyncio.Event()
    signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(stopped.set))
    await asyncio.start_server(lambda *_: None, "127.0.0.1", int(sys.argv[1].split("=")[1]))
    await stopped.wait()
    pathlib.Path(__file__).with_suffix(".json").write_text(json.dumps(os.environ["PAIZHUO_HOME"]))

asyncio.run(main())
"""


def test_a_sleeping_server_is_woken_to_tidy_up_and_knows_where_home_is(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PAIZHUO_HOME", "here")
    (tmp_path / "sleeper.py").write_text(SERVER)
    with serve("sleeper", [], env={"PYTHONPATH": str(tmp_path)}):
        pass
    assert json.loads((tmp_path / "sleeper.json").read_text()) == str(tmp_path / "here")


def test_a_server_that_will_not_stop_is_ended(monkeypatch):
    calls = []
    monkeypatch.setattr(child, "SECONDS_TO_END", 0)
    monkeypatch.setattr(signal, "raise_signal", calls.append)
    monkeypatch.setattr(os, "_exit", lambda code: calls.append("exit"))
    pipe, parent = os.pipe()
    os.close(parent)
    with socket.create_server(("127.0.0.1", 0)) as server:
        child.end_with(pipe, server.getsockname()[1])
    os.close(pipe)
    assert calls == [signal.SIGTERM, "exit"]


def test_a_server_that_cannot_start_says_why():
    with pytest.raises(Problem) as error, serve("no_such_server", []):
        pass
    assert (
        explain(error.value) == "Jupyter did not start: ImportError: No module named no_such_server"
    )
