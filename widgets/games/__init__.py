"""A folder for each built-in game, with all that it needs in order to be seen.

The folder is found by the game's name in `paizhuo.engine.games`. `plain` draws any other game.
Importing this package tells the scenes how each game looks.
"""

from importlib import import_module
from types import ModuleType

from paizhuo.engine.games import GAMES
from paizhuo.widgets.scenes.looks import LOOKS, PLAIN


def module_of(game: str, module: str) -> ModuleType:
    """A module of this game's folder. A name that is not built in never reaches the import."""
    folder = game.replace("-", "_") if game in GAMES else PLAIN
    return import_module(f"{__name__}.{folder}.{module}")


LOOKS.update((name, module_of(name, "look").LOOK) for name in (*GAMES, PLAIN))
