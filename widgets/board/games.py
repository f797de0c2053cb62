"""Which felt draws which game."""

from collections.abc import Mapping
from typing import Any

from paizhuo.widgets.board.felt import Felt
from paizhuo.widgets.board.five_elements import ElementsFelt
from paizhuo.widgets.board.four_colours import ColoursFelt
from paizhuo.widgets.board.markup import Child, Node, h
from paizhuo.widgets.board.pieces import back, notice
from paizhuo.widgets.board.stage import Stage
from paizhuo.widgets.words import Words

FELTS: Mapping[str, type[Felt[Any]]] = {"five-elements": ElementsFelt, "four-colours": ColoursFelt}


def felt(stage: Stage, language: str, prompt: Child = None, clock: Child = None) -> Node:
    """A stage as it stands. Without a view it is an empty table."""
    words = Words(language, stage.names)
    if stage.view is None:
        inside = [prompt or back(stage.game.name, "deep"), notice(words, stage.notice)]
        return h("div", "felt bare", inside, data_key="bare")
    return FELTS[stage.game.name](stage, stage.view, words).draw(prompt, clock)
