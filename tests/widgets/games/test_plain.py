"""A game from outside, at the command line and on a board."""

import re
from pathlib import Path

import pytest

from paizhuo.engine import LocalDealer, NotationError, Problem, SimpleMove, SimpleView
from paizhuo.p2p import Sandbox, Table, load_game
from paizhuo.widgets import Board, draw, play, replay
from paizhuo.widgets.games.text_renderers import text_renderer_of
from support.commands import started
from support.own_game import SOURCE, TRICKS, edited, forget, install
from support.room import until

pytestmark = pytest.mark.usefixtures("tricks_folder")


@pytest.mark.parametrize("name", ["table", "board"])
def test_it_is_played_in_the_terminal_whatever_its_name(paizhuo, name):
    rule = 'house_rules=(HouseRule("top_card", ("no", "yes"), "no"),)'
    source = SOURCE.replace('"tricks", title="Five Tricks"', f"{name!r}, {rule}")
    Path("own.py").write_text(f"from paizhuo.engine import HouseRule\n{source}", encoding="utf-8")
    line = "play own.py:GAME --seats 2 --hands 1 --rule top_card=yes"
    code, out, _ = paizhuo(*line.split(), stdin=b"help\nrules\n\xff\n" + b"1\n" * 5)
    assert code == 0
    assert f"── {name} " in out and "top card" in out
    assert "won: 0" in out and "trick:" in out
    assert "not UTF-8" in out and "The record is sound" in out


def test_a_game_with_its_own_seats_and_bots_needs_no_options(paizhuo):
    spec = edited("range(2, 5)", 'range(2, 3), bots={"first": lambda view, rng: view.moves[0]}')
    assert len(paizhuo("play", spec, "--auto", "--json").lines[-1]["scores"]) == 2
    lines = paizhuo("simulate", spec, "--hands", 2, "--json").lines
    assert [(line["bot"], line["hands"]) for line in lines] == [("first", 2)] * 2


@pytest.mark.parametrize("command", ["verify", "replay"])
def test_a_record_opens_once_its_game_is_supplied(paizhuo, command):
    box = Sandbox(TRICKS, 2)
    box.run()
    record = box.save("record.jsonl")
    forget()
    code, _, err = paizhuo(command, record)
    assert code == 2 and "“tricks”" in err and "--game FILE.py:GAME" in err
    assert "Five Tricks" in paizhuo(command, record, "--game", TRICKS).out
    install(tricks="tricks:GAME")
    assert paizhuo(command, record).code == 0


@pytest.mark.parametrize("name", ["tricks", "tricks:GAME", "tricks.py:GAME"])
def test_a_table_cannot_have_code_loaded(name):
    game = load_game(TRICKS)
    object.__setattr__(game, "name", name)
    Path("tricks.py").write_text("open('loaded', 'w').close()\n", encoding="utf-8")
    with Table.host(game, name="Ann", seats=2, lan=False) as host:
        status = host.status
        with started("join", status.code, "--at", status.addresses[0], "--auto") as guest:
            assert guest.finish(2)["key"] == "table.error.unknown-game"
    assert not Path("loaded").exists()


def test_a_notebook_plays_a_game_that_a_cell_defined():
    cell = {}
    exec(SOURCE.replace("range(2, 5)", "range(2, 3)"), cell)
    room = play(cell["GAME"], hands=1, pace=0, language="en")
    until(lambda: "Your move." in room.text)
    assert "Five Tricks" in room.text
    room.close()


def test_a_notebook_replays_a_record_once_its_game_is_supplied():
    box = Sandbox(TRICKS, 2)
    box.run()
    record = box.save("record.jsonl")
    forget()
    with pytest.raises(Problem, match="unknown-game"):
        replay(record)
    room = replay(record, game=TRICKS, language="en")
    assert "5 cards" in room.text
    room.close()


def test_a_classroom_opens_it():
    with started("classroom", TRICKS, "--tables", 1) as teacher:
        assert teacher.expect(event="opened")["table"] == 1


def test_a_hand_is_played_on_a_board():
    dealer = LocalDealer.deal(load_game(TRICKS), 2, seed=1)
    board = Board(TRICKS, names=["Ann", "Bo"], language="en")
    board.on_move(lambda move: dealer.act(board.view.seat, move))
    while dealer.waiting:
        view = dealer.view(dealer.waiting[0])
        board.show(view)
        assert {name[5:] for name in board.controls if name.startswith("card:")} == {
            move.cards[0] for move in view.moves
        }
        assert all(card in board.text for card in view.table["trick"])
        assert re.findall(r"won (\d)", board.text)[-1] == str(view.table["won"][view.seat])
        board.play(view.moves[0])
    board.show(dealer.view(0))
    assert "wins the hand" in board.text


def test_moves_of_several_cards_or_none():
    moves = (SimpleMove("pass"), SimpleMove("play", "r1"), SimpleMove("pair", "r1", "g1"))
    view = SimpleView(0, (("r1", "g1", "b2"), (None,)), moves, None, {})
    board, made = Board(TRICKS), []
    board.on_move(made.append)
    board.show(view)
    for move in moves:
        board.play(move)
    assert tuple(made) == moves
    read = text_renderer_of(load_game(TRICKS)).read
    assert tuple(read(view, text) for text in (" Pass", "R1", "r1 g1")) == moves


def test_its_cards_are_text_and_never_those_of_a_built_in_game():
    game = load_game(edited("deck=DECK", 'deck=("rK", "fire", "<b>")'))
    html = draw("rK fire <b>", game=game).html
    assert "&lt;b&gt;" in html and "<b>" not in html and "pz-face-" not in html
    with pytest.raises(NotationError, match="not-in-deck"):
        draw("wood", game=game)


def test_a_view_is_drawn_without_naming_its_game():
    view = SimpleView(0, (("b2",), (None,)), (), None, {"trick": ["r1", "g1"]})
    assert "r1 g1 trick" in repr(draw(view, language="en"))
