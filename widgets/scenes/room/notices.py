"""What a table in play says above the felt, with the ways to go on when someone is missing."""

from typing import TYPE_CHECKING

from paizhuo.widgets.presenter.notices import notices
from paizhuo.widgets.presenter.offers import absence_offers
from paizhuo.widgets.scenes.markup import Child, h
from paizhuo.widgets.scenes.pieces import say

if TYPE_CHECKING:
    from paizhuo.widgets.scenes.room.table import TableScreen


def banner(live: "TableScreen") -> Child:
    told = notices(live.status)
    if not told:
        return None
    offers = absence_offers(live.status, live.table.game) if live.status.terms else []
    return h(
        "div",
        "notice row absence",
        h("p", "", [[say(live.words, notice.event), " "] for notice in told], role="alert"),
        bool(offers) and h("div", "row", [live.offer(offer, "small") for offer in offers]),
        data_key="absence",
    )
