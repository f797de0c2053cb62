"""Code from outside paizhuo: installed games, and the games and bots that a user names.

Only `load_game` and `load_names` run a file or import a module by its name, so give them nothing
but what the user typed. A name from a record or a table is looked up in `KNOWN_GAMES`.
"""

import importlib
import os
import runpy
import sys
import traceback
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from paizhuo.engine import Game, Problem
from paizhuo.engine.game import AnyGame
from paizhuo.engine.games import GAMES, find_game
from paizhuo.p2p.core.errors import TableError

ENTRY_POINTS = "paizhuo.games"

_loaded: dict[str, AnyGame] = dict(GAMES)


class _KnownGames(Mapping[str, AnyGame]):
    """The built-in games, those that the user has named, and those that are installed.

    Listing the names imports nothing. An installed game is imported when it is first looked up,
    and a broken one raises `TableError` then.
    """

    def __getitem__(self, name: str) -> AnyGame:
        if name not in _loaded:
            _loaded[name] = _import_game(_installed()[name])
        return _loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in _loaded or name in _installed()

    def __iter__(self) -> Iterator[str]:
        return iter({**_loaded, **_installed()})

    def __len__(self) -> int:
        return len(_loaded.keys() | _installed().keys())


KNOWN_GAMES: Mapping[str, AnyGame] = _KnownGames()


def loaded_game(name: str) -> AnyGame | None:
    """The game of this name, if it is here without importing anything."""
    return _loaded.get(name)


@cache
def _installed() -> Mapping[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group=ENTRY_POINTS)}


def _import_game(entry: EntryPoint) -> AnyGame:
    try:
        game = entry.load()
    except (Exception, SystemExit) as error:
        raise TableError(
            "engine.game.unloadable", source=entry.value, error=blame(error)
        ) from error
    if not isinstance(game, Game) or game.name != entry.name:
        raise TableError("engine.game.misregistered", source=entry.value, name=entry.name)
    return game


def load_game(game: str | AnyGame) -> AnyGame:
    """The game that a user names: `four-colours`, `tricks.py:GAME` or `my_games.tricks:GAME`.

    One from a file or a module joins `KNOWN_GAMES`, so its records and tables open from then on.
    """
    if not isinstance(game, str):
        return game
    if game.strip().endswith(".py"):
        raise Problem("engine.game.no-variable", source=game.strip())
    if (place := split_spec(game)) is None:
        return find_game(game, KNOWN_GAMES)
    source, variable = place
    names = load_names(source, no_file="engine.game.no-file", broken="engine.game.unloadable")
    found = names.get(variable)
    if not isinstance(found, Game):
        raise Problem("engine.game.missing", source=source, variable=variable)
    return make_known(found, source)


def make_known(game: AnyGame, source: str) -> AnyGame:
    """Add a user's game to `KNOWN_GAMES`. `source` says where it is from, should it be refused."""
    if GAMES.get(game.name, game) is not game:
        raise Problem("engine.game.taken", source=source, name=game.name)
    _loaded[game.name] = game
    return game


def split_spec(spec: str) -> tuple[str, str] | None:
    """`FILE.py:NAME` or `MODULE:NAME` in two, with the file's full path. None with no colon."""
    source, colon, name = spec.strip().replace("：", ":").rpartition(":")
    if source.endswith(".py"):
        source = str(Path(os.path.expanduser(source)).resolve())  # noqa: PTH111
    return (source, name) if colon else None


def load_names(source: str, *, no_file: str, broken: str) -> Mapping[str, Any]:
    """Run a user's file afresh, or import their module, and return all that it defines.

    `no_file` and `broken` are the codes of the problems to raise.
    """
    is_file = source.endswith(".py")
    if is_file and not Path(source).is_file():
        raise Problem(no_file, source=source)
    # Last on the path, so that the user's neighbouring files import but shadow nothing of ours.
    folder = str(Path(source).parent if is_file else Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        return runpy.run_path(source) if is_file else vars(importlib.import_module(source))
    except (Exception, SystemExit) as error:
        raise Problem(broken, source=source, error=blame(error)) from error


def blame(error: BaseException) -> str:
    """An exception in one line, with the innermost place that the user wrote."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    importing = str(Path(importlib.__file__).parent)
    theirs = [frame for frame in frames if not frame.filename.startswith(("<", importing))]
    text = f"{type(error).__name__}: {error}"
    own = [frame for frame in theirs if frame.filename == theirs[0].filename]
    if own and not isinstance(error, SyntaxError | ModuleNotFoundError):
        text += f" ({Path(own[-1].filename).name}:{own[-1].lineno})"
    return text
