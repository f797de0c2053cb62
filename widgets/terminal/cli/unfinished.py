"""Which of the unfinished tables `resume` means."""

import os
import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from paizhuo.engine import Problem
from paizhuo.engine.game import tidy
from paizhuo.p2p.storage.saved import Saved, Unopenable
from paizhuo.p2p.storage.unfinished import Classroom, unfinished
from paizhuo.widgets.terminal.cli.attending import is_typing
from paizhuo.widgets.terminal.cli.process import Output
from paizhuo.widgets.terminal.reports import game_title


def pick(out: Output, name: str | None) -> tuple[Saved | Classroom, list[Unopenable]]:
    """What to resume, and the journals that were passed over because they will not open."""
    found, unopenable = unfinished()
    if not found and not unopenable:
        raise Problem("cli.resume.none")
    if not found:
        for each in unopenable[:-1]:
            out.fail(each.problem)
        raise unopenable[-1].problem
    for each in unopenable:
        print(out.words.tell(each.problem), file=sys.stderr)
    if name is not None:
        found = _named(found, name)
    return _choose(out, [each for each in found if not each.in_use] or found), unopenable


def classroom_of(journal: Path) -> Classroom | None:
    """The classroom on whose board this journal's table has a number."""
    found, _ = unfinished()
    for each in found:
        if isinstance(each, Classroom) and any(
            saved.classroom and saved.path.resolve() == Path(os.path.realpath(journal))
            for saved in each.tables.values()
        ):
            return each
    return None


def _named(found: Sequence[Saved | Classroom], name: str) -> list[Saved | Classroom]:
    seated = [(each.name, each) for each in found if isinstance(each, Saved) and each.name]
    wanted = tidy(name).split()
    if not any(tidy(own).split() == wanted for own, _ in seated):
        raise Problem("cli.resume.not-named", name=name, names=sorted({own for own, _ in seated}))
    return [each for own, each in seated if tidy(own).split() == wanted]


def _choose(out: Output, found: Sequence[Saved | Classroom]) -> Saved | Classroom:
    if len(found) == 1:
        return found[0]
    asking = is_typing() and not out.as_json
    for number, each in enumerate(found, 1):
        _list(out, number, each, with_path=not asking)
    while asking:
        try:
            answer = tidy(input(out.words("cli.resume.which", high=len(found))))
        except EOFError:
            break
        if answer in map(str, range(1, len(found) + 1)):
            return found[int(answer) - 1]
    raise Problem("cli.resume.several", count=len(found))


def _list(out: Output, number: int, each: Saved | Classroom, *, with_path: bool) -> None:
    saved, tables = (each.first, list(each.tables)) if isinstance(each, Classroom) else (each, [])
    if out.as_json:
        fields = {"name": saved.name, "game": saved.game, "players": saved.players}
        kind = {"role": saved.role, "tables": tables}
        out.emit(event="saved", journal=saved.path, **fields, in_use=each.in_use, **kind)
        return
    key = "files.resume.classroom" if tables else "cli.resume.entry"
    entry = out.styler(
        f"{key}-in-use" if each.in_use else key,
        number=number,
        game=game_title(out.styler, saved.game).plain,
        name=saved.name or out.words("files.watcher"),
        players=saved.players,
        tables=tables,
        when=f"{datetime.fromtimestamp(each.modified):%Y-%m-%d %H:%M}",
    )
    out.show(entry)
    if with_path:
        out.note("cli.resume.path", path=str(saved.path))
