"""The end of a match: the scores, or why there are none."""

from functools import partial
from typing import TYPE_CHECKING

from paizhuo.engine import Event
from paizhuo.p2p.table import Table
from paizhuo.widgets.presenter.account import headline
from paizhuo.widgets.scenes.markup import Child, h
from paizhuo.widgets.scenes.pieces import notice, say
from paizhuo.widgets.scenes.room import trust
from paizhuo.widgets.scenes.room.replay import Recording, start_replay
from paizhuo.widgets.scenes.scores import scores

if TYPE_CHECKING:
    from paizhuo.widgets.scenes.room.table import TableScreen


def ending(live: "TableScreen") -> Child:
    status, room, words = live.status, live.room, live.words
    resume = partial(Table.resume, live.table.journal, pace=room.pace)
    reopen = partial(room.rise, then=partial(room.enter, "room.busy.resuming", resume))
    interrupted = status.phase == "playing"
    played = status.phase not in ("joining", "lobby")
    title = headline(status) if played and not interrupted else Event("presenter.headline.closed")
    actions = [
        live.button("again", partial(room.rise, then=live.again), "primary", data_focus=True)
        if live.again and not interrupted
        else None,
        interrupted and live.table.journal.exists() and live.button("resume", reopen, "primary"),
        live.button("replay", partial(start_replay, room, partial(Recording, status.record)))
        if status.record
        else None,
        live.reviews(),
        bool(status.steps) and not status.closed and live.button("inspect", live.inspect),
    ]
    return h(
        "section",
        "column panel",
        h("h2", "headline", say(words, title), role="status"),
        notice(words, status.error),
        played and scores(words, status),
        played and trust.conclusion(words, status),
        h("p", "quiet path", words("room.record", path=str(status.record)))
        if status.record
        else None,
        h("div", "row", actions),
    )
