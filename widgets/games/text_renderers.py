"""Each game's drawing."""

from typing import Any

from paizhuo.engine.game import AnyGame
from paizhuo.widgets.games.console.renderer import TextRenderer
from paizhuo.widgets.games.five_elements.terminal import FiveElementsText
from paizhuo.widgets.games.four_colours.terminal import FourColoursText

_RENDERERS: dict[str, type[TextRenderer[Any]]] = {
    "five-elements": FiveElementsText,
    "four-colours": FourColoursText,
}


def text_renderer_of(game: AnyGame) -> TextRenderer[Any]:
    return _RENDERERS.get(game.name, TextRenderer)(game)
