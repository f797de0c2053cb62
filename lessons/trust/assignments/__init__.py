"""Four coding assignments: what students are given, and the checkers. All of it is TOY."""

from importlib import import_module

from paizhuo.lessons.trust.assignments.club import deck_from, key_from, record_for
from paizhuo.lessons.trust.assignments.keys import challenge, prove
from paizhuo.lessons.trust.assignments.marking import G, P, Q

__all__ = [
    "G",
    "P",
    "Q",
    "challenge",
    "deck_from",
    "hand_out",
    "key_from",
    "load",
    "prove",
    "record_for",
]


def __getattr__(name: str) -> object:
    """`hand_out` and `load` open files, so they live in a host and are loaded on first use."""
    if name not in ("hand_out", "load"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("paizhuo.widgets.native.handouts"), name)
