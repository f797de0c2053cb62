"""Calling what a learner wrote, and putting its mistakes into words."""

import traceback
from random import Random
from typing import Any

from paizhuo.engine import Bot, Problem, View
from paizhuo.p2p import limits, plugins

_LONGEST = 160


def brief(value: object) -> str:
    """A value as Python writes it, cut short if it is long."""
    text = repr(value)
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"


def blame(error: BaseException) -> Problem:
    """A fault in somebody's own code, with the function and the line that raised it."""
    if isinstance(error, Problem):
        return error
    frame = traceback.extract_tb(error.__traceback__)[-1]
    said = f"{type(error).__name__}: {error}"[:300]
    return Problem("lab.check.raised", error=said, function=frame.name, line=frame.lineno)


class GuardedBot:
    """Somebody's own bot. If it fails, or returns no legal move, a `Problem` says so.

    A bot from a file is given its `name`, and its faults are placed by file. A notebook's cell has
    no file name that a learner would know, so there they are placed by function.
    """

    def __init__(self, bot: Bot, name: str | None = None) -> None:
        self._bot, self._from_file = bot, name is not None
        self.__name__ = (name or getattr(bot, "__name__", type(bot).__name__))[: limits.NAME]

    def __call__(self, view: View[Any], rng: Random) -> Any:
        try:
            choice = self._bot(view, rng)
        except (Exception, SystemExit) as error:
            if not self._from_file:
                raise blame(error) from error
            why = plugins.blame(error)
            raise Problem("cli.bot.failed", name=self.__name__, error=why) from error
        for move in view.moves:
            if choice in (move, str(move)):
                return move
        moves = [str(move) for move in view.moves]
        raise Problem("cli.bot.illegal", name=self.__name__, choice=brief(choice), moves=moves)
