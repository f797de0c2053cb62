"""The dialogs of a table in play: its menu, and how to play."""

from typing import TYPE_CHECKING

from paizhuo.engine.games import GAMES
from paizhuo.widgets.presenter.offers import exit_offers, match_offers
from paizhuo.widgets.presenter.questions import terms_in_force
from paizhuo.widgets.presenter.titles import game_title
from paizhuo.widgets.scenes.looks import look_of
from paizhuo.widgets.scenes.markup import Child, flags, h
from paizhuo.widgets.scenes.pieces import say
from paizhuo.widgets.scenes.room.waiting import invitation, terms_sheet

if TYPE_CHECKING:
    from paizhuo.widgets.scenes.room.table import TableScreen


def menu(live: "TableScreen") -> tuple[str, Child]:
    status, words = live.status, live.words
    items = [
        h(
            "li",
            "",
            live.offer(offer, flags(danger=offer.final)),
            h("div", "quiet", say(words, offer.about or "")),
        )
        for offer in (*match_offers(status), *exit_offers(status))
    ]
    return words("room.do.menu"), h(
        "div",
        "halves",
        h("div", "stack", h("ul", "list menu", items), live.reviews()),
        h("div", "stack", invitation(words, status), terms_sheet(words, terms_in_force(status))),
    )


def how_to_play(live: "TableScreen") -> tuple[str, Child]:
    words, game = live.words, live.table.game.name
    points = [h("li", "", words(key)) for key in look_of(game).rules]
    return game_title(words, game), [
        h("ol", "points", points),
        bool(live.status.seats) and h("p", "quiet", words("room.how.keys")),
        game in GAMES and h("p", "quiet", words("room.how.more")),
    ]
