"""The commands' parameters, and the reading of their values."""

import getpass
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from paizhuo.engine import Problem
from paizhuo.engine.game import tidy
from paizhuo.p2p import limits
from paizhuo.widgets.text.words import Words

_LARGE = 10**9


def argument(metavar: str, about: str) -> Any:
    return typer.Argument(metavar=metavar, help=about)


def flag(name: str) -> Any:
    return typer.Option(f"--{name}", help=name)


def text(name: str, metavar: str, about: str | None = None) -> Any:
    return typer.Option(f"--{name}", metavar=metavar, help=about or name)


def number(
    name: str, low: int = 0, high: int = _LARGE, *, metavar: str = "N", about: str | None = None
) -> Any:
    def read(value: object) -> int:
        digits = tidy(str(value))
        if digits.isdecimal() and len(digits) < 30 and low <= int(digits) <= high:
            return int(digits)
        key = "cli.usage.number" if high == _LARGE else "cli.usage.range"
        raise Problem(key, name=f"--{name}", value=value, low=low, high=high)

    return typer.Option(f"--{name}", metavar=metavar, help=about or name, callback=read)


Game = Annotated[str, argument("GAME", "game")]
Record = Annotated[str, argument("FILE", "file")]
Seats = Annotated[int, number("seats")]
Hands = Annotated[int, number("hands", 1, limits.HANDS)]
Timer = Annotated[int | None, number("timer", 1, limits.TIMER, metavar="SECONDS")]
Patience = Annotated[int | None, number("patience", metavar="SECONDS")]
Port = Annotated[int, number("port", 0, 65535, metavar="P")]
Rules = Annotated[list[str] | None, text("rule", "NAME=VALUE")]
Name = Annotated[str | None, text("name", "NAME")]
At = Annotated[str | None, text("at", "HOST:PORT")]
Bots = Annotated[list[str] | None, text("bot", "BOT")]
AutoBot = Annotated[str | None, text("bot", "BOT", "auto-bot")]
Auto = Annotated[bool, flag("auto")]
Hints = Annotated[bool, flag("hints")]
NoAccept = Annotated[bool, flag("no-accept")]
NoLan = Annotated[bool, flag("no-lan")]
NoBrowser = Annotated[bool, flag("no-browser")]


def typed_path(text: str) -> Path:
    """Windows' shells leave `~` to the program. `Path.expanduser` raises on a name like `~a`."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def house_rules(settings: Sequence[str] | None) -> dict[str, str]:
    rules = {}
    for setting in settings or ():
        name, equals, value = tidy(setting).partition("=")
        if not equals:
            raise Problem("cli.usage.rule", value=setting)
        rules[name] = value
    return rules


def player_name(name: str | None, words: Words) -> str:
    """The name given, or else the one that the user logs in with."""
    if name is not None:
        return name
    try:
        return getpass.getuser()[: limits.NAME]
    except (OSError, KeyError, ImportError):
        return words("cli.player")
