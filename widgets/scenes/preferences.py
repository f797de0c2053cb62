"""What a person need not say twice. Losing it does no harm, so no fault here is an error."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from paizhuo.p2p.storage import durable
from paizhuo.p2p.storage.home import home
from paizhuo.widgets.text.words import default_language

PACES = {"slow": 1.6, "normal": 0.9, "fast": 0.4, "instant": 0.0}
"""Seconds for which each move stays on show."""
_LONGEST = 4096
"""Characters read from the file. Ours has about a hundred."""


class Preferences(msgspec.Struct):
    version: Literal[1] = 1
    name: str = ""
    language: Literal["en", "zh-Hans", "zh-Hant"] | None = None
    theme: Literal["auto", "light", "dark"] = "auto"
    large: bool = False
    pace: Literal["slow", "normal", "fast", "instant"] = "normal"


def _path() -> Path:
    return home() / "preferences.json"


def load() -> Preferences:
    try:
        with _path().open(encoding="utf-8-sig") as file:
            return msgspec.json.decode(file.read(_LONGEST), type=Preferences)
    except (OSError, UnicodeError, RecursionError, msgspec.DecodeError):
        return Preferences()


def language() -> str:
    """`PAIZHUO_LANG` outweighs the last choice, and that outweighs the locale."""
    return (None if os.environ.get("PAIZHUO_LANG") else load().language) or default_language()


def remember(**changes: object) -> None:
    with suppress(OSError):
        durable.make_folder(_path().parent)
        durable.write(_path(), msgspec.json.encode(msgspec.structs.replace(load(), **changes)))
