"""The score sheet: everyone who played, and every hand and forfeit."""

from dataclasses import dataclass
from typing import NamedTuple

from paizhuo.engine import Event
from paizhuo.p2p.status import HandResult, Player, Standing
from paizhuo.widgets.presenter.notices import Notice

STAND_IN, UNAUDITED = "*", "!"
_LEGEND = {STAND_IN: "presenter.sheet.stand-in", UNAUDITED: "presenter.sheet.unaudited"}


class Cell(NamedTuple):
    points: int
    marks: str = ""
    """Any of `STAND_IN` and `UNAUDITED`."""


@dataclass(frozen=True)
class Row:
    player: Player
    place: int
    """From 1. Equal scores share a place, but those ranked last share none with the rest."""
    cells: tuple[Cell | None, ...]
    """One for each column, and None where the player had no seat. They add up to the score."""
    tags: tuple[Notice, ...]

    @property
    def by_stand_in(self) -> int:
        """How many of the hands a bot played for this player."""
        return sum(STAND_IN in cell.marks for cell in self.cells if cell)


@dataclass(frozen=True)
class ScoreSheet:
    title: Event
    columns: tuple[Event, ...]
    """The heading of each hand and forfeit, in the order in which they came."""
    rows: tuple[Row, ...]
    """Best first."""
    legend: tuple[Event, ...]
    """What the marks that appear mean."""


def _hand_cells(result: HandResult) -> dict[str, Cell]:
    return {
        name: Cell(
            points, STAND_IN * (seat in result.stand_ins) + UNAUDITED * (seat in result.unaudited)
        )
        for seat, (name, points) in enumerate(zip(result.names, result.outcome.scores, strict=True))
    }


def _tags(standing: Standing, player: Player) -> tuple[Notice, ...]:
    if player.seat == standing.cheater:
        return (Notice(Event("presenter.tag.cheated"), "bad"),)
    if player.seat in standing.ranked_last:
        return (Notice(Event("presenter.tag.ranked-last"), "bad"),)
    if player.seat >= len(standing.players):
        return (Notice(Event("presenter.tag.dropped"), "warning"),)
    return (Notice(Event("presenter.tag.replaced"), "warning"),) if player.replaced else ()


def score_sheet(standing: Standing) -> ScoreSheet:
    columns = [
        (h.void, "presenter.sheet.forfeit", {name: Cell(points) for name, points in h.forfeits})
        for h in standing.handovers
        if h.forfeits and h.void is not None
    ]
    columns += [(r.hand, "presenter.sheet.hand", _hand_cells(r)) for r in standing.results]
    columns.sort(key=lambda column: column[0])  # A forfeit stays before the hand's second deal.
    ranking, last = standing.ranking, standing.ranked_last
    merits = [(player.seat in last, player.score) for player in ranking]
    rows = tuple(
        Row(
            player,
            merits.index(merit) + 1,
            tuple(cells.get(player.name) for _, _, cells in columns),
            _tags(standing, player),
        )
        for player, merit in zip(ranking, merits, strict=True)
    )
    used = {mark for row in rows for cell in row.cells if cell for mark in cell.marks}
    return ScoreSheet(
        Event("presenter.sheet.title", {"count": len(standing.results)}),
        tuple(Event(key, {"hand": hand}) for hand, key, _ in columns),
        rows,
        tuple(Event(key, {"mark": mark}) for mark, key in _LEGEND.items() if mark in used),
    )
