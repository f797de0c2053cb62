"""Which of the unfinished tables `resume` means."""

from collections.abc import Sequence
from datetime import datetime

from paizhuo.engine import Problem
from paizhuo.engine.game import tidy
from paizhuo.p2p import saved_tables
from paizhuo.p2p.saved import Saved
from paizhuo.widgets.cli.attending import is_typing
from paizhuo.widgets.cli.process import Output
from paizhuo.widgets.terminal.reports import game_title


def unfinished(name: str | None) -> list[Saved]:
    found = saved_tables()
    if not found:
        raise Problem("cli.resume.none")
    if name is not None:
        names = sorted({saved.name for saved in found if saved.name})
        found = [each for each in found if tidy(each.name or "").split() == tidy(name).split()]
        if not found:
            raise Problem("cli.resume.not-named", name=name, names=names)
    return [saved for saved in found if not saved.in_use] or found


def choose(out: Output, found: Sequence[Saved]) -> Saved:
    if len(found) == 1:
        return found[0]
    asking = is_typing() and not out.as_json
    for number, saved in enumerate(found, 1):
        _list_saved(out, number, saved, with_path=not asking)
    while asking:
        try:
            answer = tidy(input(out.words("cli.resume.which", high=len(found))))
        except EOFError:
            break
        if answer in map(str, range(1, len(found) + 1)):
            return found[int(answer) - 1]
    raise Problem("cli.resume.several", count=len(found))


def _list_saved(out: Output, number: int, saved: Saved, *, with_path: bool) -> None:
    if out.as_json:
        fields = {"name": saved.name, "game": saved.game, "players": saved.players}
        out.emit(event="saved", journal=saved.path, **fields, in_use=saved.in_use)
        return
    entry = out.ink(
        "cli.resume.entry-in-use" if saved.in_use else "cli.resume.entry",
        number=number,
        game=game_title(out.ink, saved.game).plain,
        name=saved.name or out.words("cli.resume.relay"),
        players=saved.players,
        when=f"{datetime.fromtimestamp(saved.modified):%Y-%m-%d %H:%M}",
    )
    out.show(entry)
    if with_path:
        out.note("cli.resume.path", path=str(saved.path))
