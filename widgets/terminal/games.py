"""Each game's drawing."""

from typing import Any

from paizhuo.engine.game import AnyGame
from paizhuo.widgets.terminal.drawing import Drawing
from paizhuo.widgets.terminal.five_elements import FiveElements
from paizhuo.widgets.terminal.four_colours import FourColours

_DRAWINGS: dict[str, type[Drawing[Any]]] = {
    "five-elements": FiveElements,
    "four-colours": FourColours,
}


def drawing_of(game: AnyGame) -> Drawing[Any]:
    return _DRAWINGS.get(game.name, Drawing)(game)
