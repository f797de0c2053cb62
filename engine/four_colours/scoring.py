"""Counting a hand that someone has typed."""

from collections.abc import Mapping

from msgspec import Struct

from paizhuo.engine.four_colours.counting import split
from paizhuo.engine.four_colours.game import GAME
from paizhuo.engine.four_colours.melds import Meld
from paizhuo.engine.four_colours.notation import read_line
from paizhuo.engine.four_colours.rules import WINNING_HU, Rules
from paizhuo.engine.requests import Face
from paizhuo.engine.view import Event


class Score(Struct, frozen=True):
    """A hand's best split. `hu` is None unless it is `complete`, with no card `loose`."""

    complete: bool
    hu: int | None
    win: bool
    melds: tuple[Meld, ...]
    loose: tuple[Face, ...]

    @property
    def verdict(self) -> Event:
        if not self.complete:
            params = {"cards": self.loose, "count": len(self.loose)}
            return Event("four-colours.verdict.loose", params)
        return Event(f"four-colours.verdict.{'win' if self.win else 'short'}", {"hu": self.hu})


def score(text: str, rules: Mapping[str, object] | None = None) -> Score:
    """Count a hand or a fragment of one, or raise `NotationError`.

    >>> score("[rP yP gP] [wRRR] [gK] rAAAA + gK").hu
    14
    """
    in_force = Rules.read(GAME.settings(rules))
    line = read_line(text, in_force)
    best = split(line.cards, line.table, line.winning, in_force)
    if best.loose:
        return Score(False, None, False, best.melds, best.loose)
    return Score(True, best.hu, best.hu >= WINNING_HU, best.melds, ())
