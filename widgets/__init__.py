"""All that a person sees or types.

Each name is loaded when it is first used, so that the command line never imports Jupyter.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from paizhuo.widgets.jupyter.display import draw
    from paizhuo.widgets.jupyter.entry import host, join, lobby, play, replay, resume
    from paizhuo.widgets.jupyter.widgets import Board, Room
    from paizhuo.widgets.text.words import explain

__all__ = ["Board", "Room", "draw", "explain", "host", "join", "lobby", "play", "replay", "resume"]
_HOMES = {
    "Board": "jupyter.widgets",
    "Room": "jupyter.widgets",
    "draw": "jupyter.display",
    "explain": "text.words",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'jupyter.entry')}"), name)


def __dir__() -> list[str]:
    return __all__
