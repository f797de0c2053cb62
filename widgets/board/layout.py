"""A felt beside its log."""

from functools import lru_cache

from paizhuo.widgets.board.games import felt
from paizhuo.widgets.board.markup import Child, Node, h
from paizhuo.widgets.board.pieces import say
from paizhuo.widgets.board.stage import LOG_LINES, Line, Stage
from paizhuo.widgets.words import Words


@lru_cache(maxsize=4 * LOG_LINES)
def _line(line: Line, language: str) -> Node:
    return h("li", "", say(Words(language, line.names), line.event), data_key=line.serial)


def layout(
    stage: Stage,
    language: str,
    panel: Node | None = None,
    prompt: Child = None,
    clock: Child = None,
) -> Node:
    """`panel` goes above the log. With neither, the felt has the whole width."""
    lines = h("ol", "", [_line(line, language) for line in stage.log])
    log = h("div", "log", lines, role="log", aria_label=Words(language)("board.log"), tabindex=0)
    side = bool(panel or stage.log) and h("aside", "side", panel, h("div", "panel", log))
    return h("div", "layout", felt(stage, language, prompt, clock), side, data_key="layout")
