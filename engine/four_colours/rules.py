"""The rules' names, the house rules, the hu table and the settlement."""

from typing import Self

from msgspec import Struct

from paizhuo.engine.errors import Refusal
from paizhuo.engine.game import HouseRule
from paizhuo.engine.hand import Settings

WINNING_HU = 10

RULES = tuple(
    f"four-colours.{name}"
    for name in (
        *("deck", "deal", "draw", "chow", "soldiers", "pair-chow", "pong", "kong", "priority"),
        *("discard", "general", "time", "hu", "concealed", "general-kong", "win", "foul"),
        *("drawn-hand", "settlement", "forfeit"),
    )
)

HOUSE_RULES = (
    HouseRule("general_kong", ("8/6", "6/8"), "8/6"),
    HouseRule("soldier_pairs", ("yes", "no"), "yes"),
    HouseRule("dead_cards", ("0", "6"), "0"),
    HouseRule("stake", range(1, 1_000_001), "1"),
    HouseRule("fee", range(1_000_001), "0"),
    HouseRule("foul", range(10_000_001), lambda settings: str(10 * int(settings["stake"]))),
)

HU = {
    "pair": (0, 0),
    "chariot-run": (1, 1),
    "general-run": (2, 2),
    "three-soldiers": (3, 3),
    "four-soldiers": (5, 5),
    "three-alike": (1, 3),
    "four-alike": (6, 8),
    "general": (1, 1),
}
"""Each kind of meld's hu, exposed and concealed. The last kind, `general-kong`, is a house rule."""


def refusal(rule: str, reason: str, /, **params: object) -> Refusal:
    return Refusal(f"four-colours.{rule}", f"four-colours.refusal.{reason}", **params)


class Rules(Struct, frozen=True, cache_hash=True):
    """The house rules in force."""

    general_kong: tuple[int, int]
    soldier_pairs: bool
    dead_cards: int
    stake: int
    fee: int
    foul: int

    @classmethod
    def read(cls, settings: Settings) -> Self:
        exposed, concealed = map(int, settings["general_kong"].split("/"))
        return cls(
            (exposed, concealed),
            settings["soldier_pairs"] == "yes",
            *(int(settings[name]) for name in ("dead_cards", "stake", "fee", "foul")),
        )

    def hu(self, kind: str, *, concealed: bool = False) -> int:
        return (self.general_kong if kind == "general-kong" else HU[kind])[concealed]

    def settle(
        self, seats: int, *, winner: int | None = None, hu: int = 0, fouler: int | None = None
    ) -> tuple[int, ...]:
        """Each seat's points after a win, a foul or, with neither, a drawn hand."""
        if winner is not None:
            player, each = winner, hu * self.stake
        elif fouler is not None:
            player, each = fouler, -self.foul
        else:
            player, each = 0, 0
        return tuple(
            (each * (seats - 1) if seat == player else -each) - self.fee for seat in range(seats)
        )
