"""The game in docs/your-own-game.md. The fixture `tricks_folder` puts it in the working folder."""

import re
import sys
from pathlib import Path

import pytest

from paizhuo.engine.games import GAMES
from paizhuo.p2p import plugins

PAGE = Path(__file__).parents[2] / "docs" / "your-own-game.md"
TEXT = PAGE.read_text(encoding="utf-8")
(SOURCE,) = re.findall(r"^```python\n(.*?)^```", TEXT, re.DOTALL | re.MULTILINE)
TRICKS = "tricks.py:GAME"


def forget():
    plugins._loaded.clear()
    plugins._loaded.update(GAMES)
    plugins._installed.cache_clear()
    sys.modules.pop("tricks", None)


@pytest.fixture
def tricks_folder(tmp_path, monkeypatch):
    (tmp_path / "tricks.py").write_text(SOURCE, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    forget()
    yield tmp_path
    forget()


def edited(old, new):
    assert old in SOURCE
    Path("edited.py").write_text(SOURCE.replace(old, new), encoding="utf-8")
    return "edited.py:GAME"


def install(**entries):
    Path("games-1.dist-info").mkdir()
    Path("games-1.dist-info/METADATA").write_text("Name: games\nVersion: 1\n")
    lines = [f"{name} = {value}" for name, value in entries.items()]
    Path("games-1.dist-info/entry_points.txt").write_text("\n".join(["[paizhuo.games]", *lines]))
    forget()
