"""`score` and `answers`: one case from the command line, or one a line from standard input."""

import io
import sys
from collections.abc import Callable, Iterator, Mapping

from paizhuo.engine import NotationError, Problem
from paizhuo.engine.game import tidy
from paizhuo.widgets.terminal.cli.process import Output

LONGEST_LINE = 10_000
"""Characters in one case. A whole deck takes under 1,000."""


def score(out: Output, words: list[str] | None, rules: Mapping[str, str]) -> int:
    from paizhuo.engine import four_colours

    def count(text: str) -> None:
        found = four_colours.score(text, rules)
        if out.as_json:
            out.emit(
                complete=found.complete,
                hu=found.hu,
                win=found.win,
                melds=found.melds,
                loose=found.loose,
            )
        else:
            from paizhuo.widgets.games.four_colours.terminal import meld_table

            verdict = out.styler.tell(found.verdict, "bold")
            out.show(meld_table(out.styler, found.melds, found.loose), verdict)

    four_colours.GAME.settings(rules)
    return _each_case(out, words, count)


def answers(out: Output, words: list[str] | None, rules: Mapping[str, str]) -> int:
    from paizhuo.engine import five_elements

    def answer(text: str) -> None:
        found = five_elements.answers(text, rules)
        if out.as_json:
            plays = [{"play": str(a.play), "bluff": a.bluff, "kind": a.kind} for a in found.plays]
            out.emit(pot=found.pot, plays=plays)
        else:
            from paizhuo.widgets.games.five_elements.terminal import answer_list

            out.show(*answer_list(out.styler, found))

    five_elements.GAME.settings(rules)
    return _each_case(out, words, answer)


def _lines() -> Iterator[str]:
    """Standard input's lines. Of one that is too long, only enough to show that it is."""
    while sys.stdin and (line := sys.stdin.readline(LONGEST_LINE + 1)):
        yield line.removesuffix("\n")
        while line and not line.endswith("\n") and len(line) > LONGEST_LINE:
            line = sys.stdin.readline(LONGEST_LINE + 1)


def _each_case(out: Output, words: list[str] | None, handle: Callable[[str], None]) -> int:
    if words and words != ["-"]:
        handle(" ".join(words))
        return 0
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
    if sys.stdin and sys.stdin.isatty():
        out.note("cli.cases.type")
    code = 0
    for number, line in enumerate(_lines(), 1):
        if len(line) <= LONGEST_LINE and not tidy(line):
            continue
        try:
            if "\ufffd" in line or "\0" in line:
                raise NotationError("cli.cases.encoding")
            if len(line) > LONGEST_LINE:
                raise NotationError("files.long-line", most=LONGEST_LINE)
            handle(line.strip())
        except NotationError as problem:
            code = 2
            if out.as_json:
                out.emit(**out.error_fields(problem), line=number)
            else:
                out.fail(Problem("cli.cases.line", line=number, why=problem))
        if not out.as_json:
            out.write("")
    return code
