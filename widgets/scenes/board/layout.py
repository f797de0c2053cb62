"""A card table, alone or beside its log."""

from functools import lru_cache

from paizhuo.widgets.scenes.board.state import LOG_LINES, BoardState, Line
from paizhuo.widgets.scenes.looks import look_of
from paizhuo.widgets.scenes.markup import Child, Node, h
from paizhuo.widgets.scenes.pieces import back, notice, say
from paizhuo.widgets.text.words import Words


@lru_cache(maxsize=4 * LOG_LINES)
def _line(line: Line, language: str) -> Node:
    return h("li", "", say(Words(language, line.names), line.event), data_key=line.serial)


def draw_table(state: BoardState, language: str, prompt: Child = None, clock: Child = None) -> Node:
    """The table as it stands. Without a view it is empty."""
    words = Words(language, state.names)
    if state.view is None:
        inside = [prompt or back(state.game.name, "deep"), notice(words, state.notice)]
        return h("div", "felt bare", inside, data_key="bare")
    table: Node = look_of(state.game.name).renderer(state, state.view, words).draw(prompt, clock)
    return table


def layout(
    state: BoardState,
    language: str,
    panel: Node | None = None,
    prompt: Child = None,
    clock: Child = None,
) -> Node:
    """`panel` goes above the log. With neither, the table has the whole width."""
    lines = h("ol", "", [_line(line, language) for line in state.log])
    log = h("div", "log", lines, role="log", aria_label=Words(language)("board.log"), tabindex=0)
    side = bool(panel or state.log) and h("aside", "side", panel, h("div", "panel", log))
    return h("div", "layout", draw_table(state, language, prompt, clock), side, data_key="layout")
