"""The games that come with paizhuo."""

from collections.abc import Mapping

from paizhuo.engine import five_elements, four_colours
from paizhuo.engine.errors import NotationError
from paizhuo.engine.game import AnyGame, tidy

GAMES: Mapping[str, AnyGame] = {game.name: game for game in (five_elements.GAME, four_colours.GAME)}

_ALIASES = {
    "four-colors": "four-colours",
    "四色牌": "four-colours",
    "五行扑克": "five-elements",
    "五行撲克": "five-elements",
}


def find_game(game: str | AnyGame) -> AnyGame:
    """The game of this name, or the game itself."""
    if not isinstance(game, str):
        return game
    name = "-".join(tidy(game).replace("_", " ").split())
    found = GAMES.get(_ALIASES.get(name, name))
    if found is None:
        raise NotationError("engine.unknown-game", name=game, choices=tuple(GAMES))
    return found
