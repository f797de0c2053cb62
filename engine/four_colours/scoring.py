"""Counting a hand that someone has typed."""

from msgspec import Struct

from paizhuo.engine.four_colours.counting import split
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


def score_line(text: str, rules: Rules) -> Score:
    line = read_line(text, rules)
    best = split(line.cards, line.table, line.winning, rules)
    if best.loose:
        return Score(False, None, False, best.melds, best.loose)
    return Score(True, best.hu, best.hu >= WINNING_HU, best.melds, ())
