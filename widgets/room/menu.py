"""The dialogs of a table in play: its menu, and how to play."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from paizhuo.widgets.board.markup import Child, Node, h
from paizhuo.widgets.room.gathering import invitation, terms_sheet

if TYPE_CHECKING:
    from paizhuo.widgets.room.live import Live

_POINTS = 6


def menu(live: "Live") -> tuple[str, Child]:
    status, table, room, words = live.status, live.table, live.room, live.words
    assert status.terms

    def item(name: str, action: Callable[[], object], classes: str = "", off: bool = False) -> Node:
        about = h("div", "quiet", words(f"room.do.{name}.about"))
        return h("li", "", live.button(name, action, classes, disabled=off), about)

    seated = bool(status.seats)
    items = [
        seated and item("stop", partial(live.do, table.stop), off=status.stopping),
        item("step-away", room.rise),
        seated
        and item("resign", live.confirming("resign", partial(live.do, table.resign)), "danger"),
        item("leave", live.confirming("leave", partial(room.rise, for_good=True)), "danger"),
    ]
    return words("room.do.menu"), h(
        "div",
        "halves",
        h("div", "stack", h("ul", "list menu", items), live.reviews()),
        h("div", "stack", invitation(words, status), terms_sheet(words, status.terms)),
    )


def how_to_play(live: "Live") -> tuple[str, Child]:
    words, game = live.words, live.table.game.name
    points = [h("li", "", words(f"room.how.{game}.{n}")) for n in range(1, _POINTS + 1)]
    return words(f"{game}.title"), [
        h("ol", "points", points),
        h("p", "quiet", words("room.how.keys")),
        h("p", "quiet", words("room.how.more")),
    ]
