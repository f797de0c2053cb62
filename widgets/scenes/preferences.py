"""What a person need not say twice."""

from typing import Literal

import msgspec

PACES = {"slow": 1.6, "normal": 0.9, "fast": 0.4, "instant": 0.0}
"""Seconds for which each move stays on show."""


class Preferences(msgspec.Struct):
    version: Literal[1] = 1
    name: str = ""
    language: Literal["en", "zh-Hans", "zh-Hant"] | None = None
    theme: Literal["auto", "light", "dark"] = "auto"
    large: bool = False
    pace: Literal["slow", "normal", "fast", "instant"] = "normal"
