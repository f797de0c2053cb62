"""Bots as people name them: a level, or their own `file.py:function` or `module:function`."""

import importlib
import os
import runpy
import sys
import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from paizhuo.engine import Bot, NotationError, Problem, View
from paizhuo.engine.game import AnyGame, tidy
from paizhuo.p2p import limits
from paizhuo.widgets.words import LANGUAGES, Words


def load_bot(spec: str, game: AnyGame) -> str | Bot:
    """A level's name, checked, or the user's function. `Table` and `Game.bot` take either."""
    source, colon, function = spec.strip().replace("：", ":").rpartition(":")
    if spec.strip().endswith(".py"):
        raise NotationError("cli.bot.no-function", source=spec.strip())
    if not colon:
        level = _levels().get(tidy(spec), spec)
        game.bot(level)
        return tidy(level)
    if source.endswith(".py"):
        source = str(Path(os.path.expanduser(source)).resolve())  # noqa: PTH111
    # A notebook stays open while the file is edited.
    _find.cache_clear()
    _find(source, function)
    return OwnBot(source, function)


@cache
def _levels() -> dict[str, str]:
    """Each level, by its name in every language."""
    return {
        Words(language)(f"engine.bot.{level}"): level
        for level in ("easy", "normal", "hard")
        for language in LANGUAGES
    }


class OwnBot:
    """A user's function, whose mistakes become problems. It pickles as its whereabouts."""

    def __init__(self, source: str, function: str) -> None:
        self._where = source, function
        self.__name__ = function[: limits.NAME]

    def __call__(self, view: View[Any], rng: Random) -> Any:
        choose = _find(*self._where)
        try:
            choice = choose(view, rng)
        except (Exception, SystemExit) as error:
            raise Problem("cli.bot.failed", name=self.__name__, error=_blame(error)) from error
        for move in view.moves:
            if choice in (move, str(move)):
                return move
        raise Problem(
            "cli.bot.illegal",
            name=self.__name__,
            choice=repr(choice),
            moves=[str(move) for move in view.moves],
        )


@cache
def _find(source: str, function: str) -> Callable[..., Any]:
    is_file = source.endswith(".py")
    if is_file and not Path(source).is_file():
        raise Problem("cli.bot.no-file", source=source)
    # Last on the path, so that the user's neighbouring files import but shadow nothing of ours.
    folder = str(Path(source).parent if is_file else Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        names = runpy.run_path(source) if is_file else vars(importlib.import_module(source))
    except (Exception, SystemExit) as error:
        raise Problem("cli.bot.unloadable", source=source, error=_blame(error)) from error
    found: Callable[..., Any] | None = names.get(function)
    if not callable(found):
        raise Problem("cli.bot.missing", source=source, function=function)
    return found


def _blame(error: BaseException) -> str:
    """An exception in one line, with the innermost place that the user wrote."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    theirs = [frame for frame in frames if not frame.filename.startswith("<")]
    text = f"{type(error).__name__}: {error}"
    own = [frame for frame in theirs if frame.filename == theirs[0].filename]
    if own and not isinstance(error, SyntaxError | ModuleNotFoundError):
        text += f" ({Path(own[-1].filename).name}:{own[-1].lineno})"
    return text
