"""The built-in games, by name. `Game.at_version` gives a game's earlier versions."""

from collections.abc import Mapping

from paizhuo.engine import five_elements, four_colours
from paizhuo.engine.errors import NotationError
from paizhuo.engine.game import AnyGame, tidy

_BUILT_IN: tuple[AnyGame, ...] = (five_elements.GAME, four_colours.GAME)

GAMES: Mapping[str, AnyGame] = {game.name: game for game in _BUILT_IN}
_ALIASES = {alias: game.name for game in _BUILT_IN for alias in game.aliases}


def find_game(game: str | AnyGame, games: Mapping[str, AnyGame] = GAMES) -> AnyGame:
    """The game of this name, however it was typed, or the game itself."""
    if not isinstance(game, str):
        return game
    name = "-".join(tidy(game).replace("_", " ").split())
    name = _ALIASES.get(name, name)
    if name not in games:
        raise NotationError("engine.unknown-game", name=game, choices=tuple(games))
    return games[name]
