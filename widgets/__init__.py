"""All that a person sees or types.

Each name is loaded when it is first used, so that the command line never imports Jupyter.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from paizhuo.engine import Event, Problem

if TYPE_CHECKING:
    from collections.abc import Sequence

    from paizhuo.widgets.board import Board, draw

__all__ = ["Board", "draw", "explain"]

_HOMES = {"Board": "board", "draw": "board"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__


def explain(
    what: Event | Problem, *, names: "Sequence[str]" = (), language: str | None = None
) -> str:
    """An error, a refusal or an event as a sentence.

    >>> explain(Problem("engine.not-your-turn"), language="en")
    'It is not your turn.'
    """
    from paizhuo.widgets.words import Words, default_language

    return Words(language or default_language(), names).tell(what)
