"""`play`, `host`, `join` and `resume`: getting a table, sitting at it, and getting up."""

import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import Any

from rich.console import RenderableType

from paizhuo.engine import Bot, Problem
from paizhuo.engine.game import AnyGame, tidy
from paizhuo.engine.games import GAMES, find_game
from paizhuo.p2p import Table, saved_tables
from paizhuo.p2p.saved import Saved
from paizhuo.p2p.status import Standing
from paizhuo.widgets.bots import load_bot
from paizhuo.widgets.cli.lines import JsonLines, result_fields
from paizhuo.widgets.cli.options import player_name
from paizhuo.widgets.cli.process import Output
from paizhuo.widgets.terminal.front import Front
from paizhuo.widgets.terminal.inbox import Inbox
from paizhuo.widgets.terminal.narrator import Narrator
from paizhuo.widgets.terminal.reports import final_account, game_title, heading
from paizhuo.widgets.terminal.screen import Screen
from paizhuo.widgets.terminal.sitting import Sitting

DEFAULT_BOT = "easy"
_PACE = 0.6
"""Seconds that a bot waits, so that a person at the terminal can follow its moves."""


def spread(specs: Sequence[str], seats: int) -> list[str]:
    """One bot for each of so many seats. The last one named takes those that are left."""
    if len(specs) > seats:
        raise Problem("cli.table.spare-bots", given=len(specs), count=seats)
    return [*specs, *[specs[-1] if specs else DEFAULT_BOT] * (seats - len(specs))]


def host(
    out: Output,
    game_name: str,
    name: str | None,
    bots: int | None,
    specs: Sequence[str],
    auto: bool,
    **options: Any,
) -> int:
    game, seats = find_game(game_name), options["seats"]
    game.check_seats(seats)
    bots = max(0, len(specs) - auto) if bots is None else bots
    if bots >= seats:
        raise Problem("cli.table.no-room", bots=bots, seats=seats, most=seats - 1)
    players = [load_bot(spec, game) for spec in spread(specs, bots + auto)]
    own = players.pop(0) if auto else None
    name = player_name(name, out.words)
    table = Table.host(game, name=name, bots=players, **_manner(out, own), **options)
    if bots == seats - 1 and not auto:
        table.agree()  # Nobody will come whom the host might turn away.
    return attend(out, table, auto=auto, invite=options.get("accept", True))


def join(out: Output, code: str, name: str | None, spec: str | None, **options: Any) -> int:
    if spec and options["watch"]:
        raise Problem("cli.table.watching-bot")
    # Which game it is shows only at the table, and every game has the same levels.
    own = load_bot(spec, next(iter(GAMES.values()))) if spec else None
    if _at_terminal(out):
        out.note("cli.table.joining")
    table = Table.join(code, name=player_name(name, out.words), **_manner(out, own), **options)
    return attend(out, table, auto=own is not None)


def resume(
    out: Output, journal: Path | None, name: str | None, spec: str | None, **options: Any
) -> int:
    own = load_bot(spec, next(iter(GAMES.values()))) if spec else None
    found = [] if journal else _unfinished(name)
    if found and all(saved.name is None for saved in found):
        from paizhuo.widgets.cli import classroom

        return classroom.reopen(out, found)
    saved = journal or _choose(out, found)
    table = Table.resume(saved, **_manner(out, own), **options)
    status = table.status
    invite = status.hosting and bool(status.addresses)
    return attend(out, table, auto=own is not None, invite=invite, since=status.hand)


def _manner(out: Output, auto: str | Bot | None) -> dict[str, Any]:
    return {"auto": auto, "pace": _PACE if auto is None and _at_terminal(out) else 0}


def _typing() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _at_terminal(out: Output) -> bool:
    return _typing() and not out.as_json and out.stream.isatty() and os.getenv("TERM") != "dumb"


def _unfinished(name: str | None) -> list[Saved]:
    found = saved_tables()
    if not found:
        raise Problem("cli.resume.none")
    if name is not None:
        names = sorted({saved.name for saved in found if saved.name})
        found = [each for each in found if tidy(each.name or "").split() == tidy(name).split()]
        if not found:
            raise Problem("cli.resume.not-named", name=name, names=names)
    return [saved for saved in found if not saved.in_use] or found


def _choose(out: Output, found: Sequence[Saved]) -> Saved:
    if len(found) == 1:
        return found[0]
    asking = _typing() and not out.as_json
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
    out.note(
        "cli.resume.entry-in-use" if saved.in_use else "cli.resume.entry",
        number=number,
        game=game_title(out.ink, saved.game).plain,
        name=saved.name or out.words("cli.resume.relay"),
        players=saved.players,
        when=f"{datetime.fromtimestamp(saved.modified):%Y-%m-%d %H:%M}",
    )
    if with_path:
        out.note("cli.resume.path", path=str(saved.path))


def front_for(out: Output, game: AnyGame, screen: Screen, *, brief: bool, **options: Any) -> Front:
    if out.as_json:
        return JsonLines(game, out, brief=brief, **options)
    return Narrator(game, screen, out.ink, **options)


def attend(out: Output, table: Table, *, auto: bool, **options: Any) -> int:
    """Stay to the end of the match. However the stay ends, the table is closed."""
    inbox, seated = Inbox(), not auto and table.status.role == "player"
    finished = False
    try:
        with ExitStack() as stack:
            # A watcher has nothing to come back to: it can join again.
            stack.callback(table.leave if table.status.role == "watcher" else table.close)
            screen = Screen(out.console)
            if not auto and _at_terminal(out):
                from paizhuo.widgets.terminal.live import LiveScreen

                screen = stack.enter_context(LiveScreen(out.console, inbox))
            elif seated:
                inbox.read_stdin()
            front = front_for(out, table.game, screen, brief=auto, **options)
            inbox.follow(table)
            sitting = Sitting(table, front, inbox, script=not _typing())
            sitting.play(asks=seated)
            status = table.status
            if screen.live and seated and status.phase == "finished" and table.game.advise:
                finished = True
                screen.show(ending(out, status, status.record))
                sitting.linger()
    except OSError:  # The reader has gone.
        _how_to_return(out, table)
        raise
    except KeyboardInterrupt:
        if not finished:
            _part(out, table)
        raise
    return 0 if finished else _part(out, table)


def ending(out: Output, standing: Standing, record: Path | None) -> list[RenderableType]:
    where = [out.ink("terminal.record", path=str(record))] if record else []
    return [heading(), *final_account(out.ink, standing), *where]


def _part(out: Output, table: Table) -> int:
    status = table.status
    over = status.phase in ("finished", "caught")
    if status.error and not over:
        print(out.words.tell(status.error), file=sys.stderr)
    if out.as_json:
        error = out.error_fields(status.error) if status.error and not over else {}
        out.emit(**result_fields(status, status.record), finished=over, **error)
    elif over:
        out.show(*ending(out, status, status.record))
    if not over:
        _how_to_return(out, table)
    return 1 if status.error and not over else 0


def _how_to_return(out: Output, table: Table) -> None:
    if table.journal.exists() and not table.status.error:
        print(out.words("cli.table.resumable"), file=sys.stderr)
