"""Bots as people name them: a level, or their own `file.py:function` or `module:function`."""

from collections.abc import Callable
from functools import cache
from typing import Any

from paizhuo.engine import Bot, NotationError, Problem
from paizhuo.engine.game import AnyGame, tidy
from paizhuo.lessons.learner_code import GuardedBot
from paizhuo.p2p.plugins import load_names, split_spec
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
    return OwnBot(source, function)


@cache
def _levels() -> dict[str, str]:
    """Each level, by its name in every language."""
    return {
        Words(language)(f"engine.bot.{level}"): level
        for level in ("easy", "normal", "hard")
        for language in LANGUAGES
    }


class OwnBot(GuardedBot):
    """A function in a user's file. It pickles as its whereabouts, for another process to load."""

    def __init__(self, source: str, function: str) -> None:
        super().__init__(_find(source, function), function)
        self._where = source, function

    def __reduce__(self) -> tuple[type["OwnBot"], tuple[str, str]]:
        return OwnBot, self._where


@cache
def _find(source: str, function: str) -> Callable[..., Any]:
    names = load_names(source, no_file="cli.bot.no-file", broken="cli.bot.unloadable")
    found: Callable[..., Any] | None = names.get(function)
    if not callable(found):
        raise Problem("cli.bot.missing", source=source, function=function)
    return found
