"""What the table says, and offers, when someone is missing."""

from functools import partial
from typing import TYPE_CHECKING

from paizhuo.engine import Event
from paizhuo.widgets.board.markup import Child, h
from paizhuo.widgets.board.pieces import notice, say

if TYPE_CHECKING:
    from paizhuo.widgets.room.live import Live


def absence(live: "Live") -> Child:
    status, table, words = live.status, live.table, live.words
    if status.over:
        return None
    if not status.absent:
        if not status.connected:
            return notice(words, Event("room.disconnected"))
        return notice(words, Event("room.stopping")) if status.stopping else None
    told = [Event("room.absent", {"seats": status.absent, "count": len(status.absent)})]
    if not status.connected:
        told.append(Event("room.disconnected"))
    proposal = status.proposal
    if proposal:
        wish = "room.proposal.bots" if proposal.bots else "room.proposal.without"
        told.append(Event(wish, {"seats": proposal.by}))
    ours = proposal is not None and any(status.players[seat].local for seat in proposal.by)
    enough = len(status.players) - len(status.absent) in table.game.seats

    def offer(name: str, bots: bool) -> Child:
        chosen = ours and proposal is not None and proposal.bots == bots
        go_on = partial(live.do, partial(table.go_on, bots))
        return live.button(name, go_on, "small", aria_pressed=chosen)

    choices = [
        offer("go-on-bots", True),
        enough and offer("go-on-without", False),
        ours and live.button("keep-waiting", partial(live.do, table.keep_waiting), "small"),
    ]
    return h(
        "div",
        "notice row absence",
        h("p", "", [[say(words, event), " "] for event in told], role="alert"),
        bool(status.seats) and choices,
        data_key="absence",
    )
