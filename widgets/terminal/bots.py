"""Bots as people name them: a level, or their own `file.py:function` or `module:function`."""

from collections.abc import Callable
from functools import cache
from random import Random
from typing import Any

from paizhuo.engine import Bot, NotationError, Problem, View
from paizhuo.engine.game import AnyGame, tidy
from paizhuo.p2p import limits
from paizhuo.p2p.plugins import blame, load_names, split_spec
from paizhuo.widgets.text.words import LANGUAGES, Words


def load_bot(spec: str, game: AnyGame) -> str | Bot:
    """A level's name, checked, or the user's function. `Table` and `Game.bot` take either."""
    if spec.strip().endswith(".py"):
        raise NotationError("cli.bot.no-function", source=spec.strip())
    if (place := split_spec(spec)) is None:
        level = _levels().get(tidy(spec), spec)
        game.bot(level)
        return tidy(level)
    source, function = place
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
            raise Problem("cli.bot.failed", name=self.__name__, error=blame(error)) from error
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
    names = load_names(source, no_file="cli.bot.no-file", broken="cli.bot.unloadable")
    found: Callable[..., Any] | None = names.get(function)
    if not callable(found):
        raise Problem("cli.bot.missing", source=source, function=function)
    return found
