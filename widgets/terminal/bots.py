"""Bots as people name them: a level, or their own `file.py:function` or `module:function`."""

from functools import cache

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
        level = spec if tidy(spec) in game.bots else _levels().get(tidy(spec), spec)
        game.bot(level)
        return tidy(level)
    source, function = place
    names = load_names(source, no_file="cli.bot.no-file", broken="cli.bot.unloadable")
    if not callable(found := names.get(function)):
        raise Problem("cli.bot.missing", source=source, function=function)
    return GuardedBot(found, function)


@cache
def _levels() -> dict[str, str]:
    """Each level, by its name in every language."""
    return {
        Words(language)(f"engine.bot.{level}"): level
        for level in ("easy", "normal", "hard")
        for language in LANGUAGES
    }
