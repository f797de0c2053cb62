"""The end of a match: the scores, or why there are none."""

from functools import partial
from typing import TYPE_CHECKING

from paizhuo.engine import Event
from paizhuo.p2p.status import Player, Standing
from paizhuo.p2p.table import Table
from paizhuo.widgets.board.markup import Child, Node, h
from paizhuo.widgets.board.pieces import name, notice, points, say
from paizhuo.widgets.room import trust
from paizhuo.widgets.room.screen import sheet
from paizhuo.widgets.room.viewer import Recording, start_replay
from paizhuo.widgets.words import Words

if TYPE_CHECKING:
    from paizhuo.widgets.room.live import Live

_HANDS_SHOWN = 6


def _places(standing: Standing) -> dict[Player, int]:
    """Equal scores share a place, but a cheat shares none with the honest."""
    cheat = standing.conviction.runner if standing.conviction else None
    merits = [(player.runner == cheat, player.score) for player in standing.ranking]
    return {p: merits.index(merit) + 1 for p, merit in zip(standing.ranking, merits, strict=True)}


def ranking(words: Words, standing: Standing) -> Node:
    results = standing.results[-_HANDS_SHOWN:]
    titles = [words("room.hand", hand=result.hand) for result in results] + [words("room.total")]
    rows = [h("tr", "quiet", h("td", "", colspan=2), [h("th", "number", t) for t in titles])]
    for player, place in _places(standing).items():
        # Seats are numbered anew when someone drops out, so earlier hands go by name.
        hands = [
            points(result.outcome.scores[result.names.index(player.name)])
            if player.name in result.names
            else h("td")
            for result in results
        ]
        cheated = player.seat == standing.cheater and h("span", "tag bad", words("room.cheated"))
        who = h("th", "", name(words, player.seat), " ", cheated, scope="row")
        medal = h("td", "place", h("span", "first" if place == 1 else "", str(place)))
        rows.append(h("tr", "", medal, who, hands, points(player.score)))
    return h("div", "ranking", sheet(rows))


def _headline(live: "Live") -> Event:
    status = live.status
    if status.conviction:
        return Event("room.end.caught", {"seat": status.conviction.seat})
    if status.phase != "finished":
        return Event("room.end.closed")
    first = [player.seat for player, place in _places(status).items() if place == 1]
    return Event("room.end.won" if len(first) == 1 else "room.end.tied", {"seats": first})


def ending(live: "Live") -> Child:
    status, room, words = live.status, live.room, live.words
    resume = partial(Table.resume, live.table.journal, pace=room.pace)
    reopen = partial(room.rise, then=partial(room.enter, "room.busy.resuming", resume))
    interrupted = status.phase == "playing"
    actions = [
        live.button("again", partial(room.rise, then=live.again), "primary", data_focus=True)
        if live.again and not interrupted
        else None,
        interrupted and live.button("resume", reopen, "primary"),
        live.button("replay", partial(start_replay, room, partial(Recording, status.record)))
        if status.record
        else None,
        live.reviews(),
        bool(status.steps) and not status.closed and live.button("inspect", live.inspect),
    ]
    return h(
        "section",
        "column panel",
        h("h2", "headline", say(words, _headline(live)), role="status"),
        notice(words, status.error),
        trust.account(words, status),
        status.fingerprint and ranking(words, status),
        status.phase == "finished" and h("p", "good", "✓ ", words("room.end.signed")),
        trust.fingerprint(words, status),
        h("p", "quiet path", words("room.record", path=str(status.record)))
        if status.record
        else None,
        h("div", "row", actions),
    )
