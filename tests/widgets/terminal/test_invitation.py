"""The invitation in a terminal: a lobby's, and a classroom's."""

import io
from dataclasses import replace

import pytest
from rich.text import Text

from paizhuo.engine import Problem, four_colours
from paizhuo.p2p import Table
from paizhuo.p2p.core.charter import draw_up
from paizhuo.p2p.status import Player, Status
from paizhuo.widgets.games.console.styler import Styler, plain_console, show
from paizhuo.widgets.presenter.questions import question_of
from paizhuo.widgets.terminal.classroom import ClassBoard, Watch
from paizhuo.widgets.terminal.narrator import Narrator
from paizhuo.widgets.terminal.screen import Screen
from paizhuo.widgets.text.words import LANGUAGES, Words
from support import qr
from support.commands import started

GAME = four_colours.GAME
LOBBY = Status(
    phase="lobby",
    hosting=True,
    terms=draw_up(GAME, 4, 2),
    players=(Player(0, "Ann", None, 0, local=True, agreed=False),),
    seats=(0,),
    code="42-815-307",
    addresses=("192.168.100.200:50000",),
    phone_addresses=("192.168.100.200:7788",),
)


def drawn(items, terminal=True, height=24):
    console = plain_console(io.StringIO(), width=80, height=height, force_terminal=terminal)
    show(console, items)
    return Text.from_ansi(console.file.getvalue()).plain


def narrated(status, *, live, terminal=True, language="en", height=24):
    """The log and the panel."""
    console = plain_console(io.StringIO(), width=80, height=height, force_terminal=terminal)
    screen, shown = Screen(console), []
    screen.live = live
    screen.show = lambda log, panel=(), *_: shown.extend([log, panel])
    narrator = Narrator(GAME, screen, Styler(Words(language)), invite=True)
    narrator.follow(status)
    narrator.present(question_of(status, None), is_new=True)
    return [drawn(items, terminal) for items in shown]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_lobby_of_24_rows_keeps_a_code_that_scans_beside_the_seats(language):
    log, panel = narrated(LOBBY, live=True, language=language)
    assert qr.in_text(panel) == [LOBBY.link]
    assert "Ann" in panel and "42-815-307" in panel and "192.168.100.200:7788" in panel
    assert len(panel.splitlines()) <= 18
    assert "█" not in log


def test_the_code_goes_in_the_log_where_it_cannot_stay_in_view():
    for options in {"live": False}, {"live": True, "height": 15}:
        log, panel = narrated(LOBBY, **options)
        assert qr.in_text(log) == [LOBBY.link] and "█" not in panel


def test_output_that_is_no_terminal_has_the_address_and_what_is_trusted_but_no_code():
    log, _ = narrated(LOBBY, live=False, terminal=False)
    assert "192.168.100.200:7788" in log and "trusts this computer" in log
    assert "█" not in log


def test_without_the_runtime_the_invitation_says_how_to_add_it():
    missing = Problem("runtime.missing", command="add-it")
    log, panel = narrated(replace(LOBBY, phone_addresses=(), phone_problem=missing), live=True)
    assert "add-it" in log and "█" not in log + panel


def test_a_classroom_shows_the_codes_of_the_first_tables_with_free_seats():
    statuses = [replace(LOBBY, code=f"4{n}-815-307") for n in range(4)]
    statuses[0] = replace(statuses[0], terms=draw_up(GAME, 2, 2), players=LOBBY.players * 2)
    watches = [Watch(number, status) for number, status in enumerate(statuses, 1)]
    board = ClassBoard(Styler(Words("en")), GAME.name, watches)
    tall, short = drawn([board], height=30), drawn([board])
    assert qr.in_text(tall) == [statuses[1].link, statuses[2].link]
    assert len(tall.splitlines()) <= 30 and len(short.splitlines()) <= 24
    assert "192.168.100.200:7788" in short and "taller window" in short


def test_a_host_with_no_seat_gives_its_link_first_and_seats_only_others():
    with started("host", "four-colours", "--no-seat") as host:
        opening = host.expect()
        assert opening["link"].startswith("http://127.0.0.1:")
        assert opening["link"].endswith(f"/#{opening['code']}")
        with Table.join(opening["code"], name="Bo", at=opening["address"], lan=False) as table:
            assert table.status.names == ("Bo",)


@pytest.mark.parametrize("more", [["--bots", "1"], ["--auto"], ["--name", "Ann"]])
def test_it_takes_no_options_that_need_a_seat(paizhuo, more):
    ran = paizhuo("host", "four-colours", "--no-seat", *more)
    assert ran.code == 2 and "--no-seat" in ran.err
