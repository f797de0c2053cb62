"""`play`, `host`, `join` and `resume`: the four ways to get a table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from paizhuo.engine import Bot, Event, Problem
from paizhuo.engine.games import GAMES, find_game
from paizhuo.p2p import Table
from paizhuo.p2p.core.errors import Unreadable
from paizhuo.p2p.storage.saved import Saved, Unopenable
from paizhuo.p2p.storage.unfinished import Classroom
from paizhuo.widgets.terminal.bots import load_bot
from paizhuo.widgets.terminal.cli.attending import at_terminal, attend
from paizhuo.widgets.terminal.cli.options import player_name
from paizhuo.widgets.terminal.cli.process import Output
from paizhuo.widgets.terminal.cli.unfinished import classroom_of, pick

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
    own = _own_bot(spec)
    if at_terminal(out):
        out.note("cli.table.joining")
    table = Table.join(code, name=player_name(name, out.words), **_manner(out, own), **options)
    return attend(out, table, auto=own is not None)


def resume(
    out: Output, journal: Path | None, name: str | None, spec: str | None, **options: Any
) -> int:
    own = _own_bot(spec)
    saved, passed_over = (classroom_of(journal) or journal, []) if journal else pick(out, name)
    if isinstance(saved, Classroom):
        from paizhuo.widgets.terminal.cli import classroom

        return classroom.reopen(out, saved)
    try:
        table = Table.resume(saved, **_manner(out, own), **options)
    except Unreadable as cause:  # Some damage shows only as the match is played through.
        if isinstance(saved, Saved):
            raise Unopenable(saved.path, cause, saved.modified).problem from None
        raise
    status = table.status
    invite = status.hosting and bool(status.addresses)
    # A journal keeps the name of a user's own bot, but not where its code is.
    notices = [
        Event("cli.resume.own-bot", {"seat": player.seat, "bot": player.bot, "level": DEFAULT_BOT})
        for player in status.players
        if player.local and player.bot and player.bot not in table.game.bots
    ]
    if at_terminal(out):  # The table is drawn over what `pick` has printed.
        notices += [Event(each.problem.code, each.problem.params) for each in passed_over]
    telling: dict[str, Any] = {"notices": notices, "invite": invite, "since": status.hand}
    return attend(out, table, auto=own is not None, **telling)


def _own_bot(spec: str | None) -> str | Bot | None:
    """Which game it is shows only at the table, and every game has the same levels."""
    return load_bot(spec, next(iter(GAMES.values()))) if spec else None


def _manner(out: Output, auto: str | Bot | None) -> dict[str, Any]:
    return {"auto": auto, "pace": _PACE if auto is None and at_terminal(out) else 0}
