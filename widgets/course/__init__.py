"""What the course's notebooks call. A learner's copies must keep running, so these names stay.

Each is loaded when it is first used, so that the command line never imports Jupyter.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from paizhuo.widgets.course.entry import (
        begin,
        exercises,
        guided_game,
        hand_in,
        overview,
        practice,
        quiz,
        record,
    )

__all__ = [
    "begin",
    "exercises",
    "guided_game",
    "hand_in",
    "overview",
    "practice",
    "quiz",
    "record",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.entry"), name)


def __dir__() -> list[str]:
    return __all__
