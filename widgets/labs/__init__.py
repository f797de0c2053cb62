"""The experiments of the lessons on trust, the labs, the assignments and the projector.

The names below make widgets, so each is loaded on first use: the scenes here need no Jupyter.
A learner's copies of the notebooks must keep running, so the names stay.
"""

__all__ = ["CheatLab", "Contest", "FairnessLab", "check", "projector", "seat_bot", "show", "watch"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from paizhuo.widgets.jupyter import labs

    return getattr(labs, name)


def __dir__() -> list[str]:
    return __all__
