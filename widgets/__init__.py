"""All that a person sees or types.

Each name is loaded when it is first used, so that the command line never imports Jupyter.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from paizhuo.engine import Event, Problem

if TYPE_CHECKING:
    from collections.abc import Sequence

    from paizhuo.widgets.jupyter.display import draw
    from paizhuo.widgets.jupyter.entry import host, join, lobby, play, replay, resume
    from paizhuo.widgets.jupyter.widgets import Board, Room

__all__ = ["Board", "Room", "draw", "explain", "host", "join", "lobby", "play", "replay", "resume"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = {"Board": "widgets", "Room": "widgets", "draw": "display"}.get(name, "entry")
    return getattr(import_module(f"{__name__}.jupyter.{home}"), name)


def __dir__() -> list[str]:
    return __all__


def explain(
    what: Event | Problem, *, names: "Sequence[str]" = (), language: str | None = None
) -> str:
    """An error, a refusal or an event as a sentence.

    >>> explain(Problem("engine.not-your-turn"), language="en")
    'It is not your turn.'
    """
    from paizhuo.widgets.text.words import Words, default_language

    return Words(language or default_language(), names).tell(what)
