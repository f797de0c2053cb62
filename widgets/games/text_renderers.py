"""Finding a game's drawing for the terminal."""

from typing import Any

from paizhuo.engine.game import AnyGame
from paizhuo.widgets.games import module_of
from paizhuo.widgets.games.console.renderer import TextRenderer


def text_renderer_of(game: AnyGame) -> TextRenderer[Any]:
    renderer: TextRenderer[Any] = module_of(game.name, "terminal").RENDERER(game)
    return renderer
