import json
import re

import pytest
from traitlets import TraitError

from paizhuo.engine import five_elements
from paizhuo.p2p import Table
from paizhuo.widgets import Board, Room
from support.room import play_hand, press, until


def test_a_boards_traits_follow_its_moves():
    dealer, board, seen = five_elements.position(["wood", 5], "water"), Board("five-elements"), []
    board.on_move(lambda move: (dealer.act(0, move), board.show(dealer.view(0))))
    board.show(dealer.view(0))
    assert (board.asked, board.over, board.moves_made) == (True, False, 0)
    board.observe(lambda _: seen.append((board.asked, board.moves_made)), ["asked", "moves_made"])
    board.play("draw")
    assert seen == [(False, 1)] * 2
    with pytest.raises(TraitError):
        board.moves_made = 5


def test_settings_go_both_ways_and_a_wrong_one_is_refused():
    room, seen = Room(language="en"), []
    room.observe(lambda change: seen.append(change.new), "language")
    room.language = "zh-Hans"
    assert room.tree().attributes["lang"] == "zh-Hans"
    room.press("language", "zh-Hant")
    assert seen == ["zh-Hans", "zh-Hant"]
    with pytest.raises(TraitError):
        room.language = "fr"
    room.close()


def test_a_rooms_traits_follow_a_match_and_none_of_it_is_widget_state():
    table = Table.host("five-elements", name="Ann", seats=2, bots=["easy"], hands=1, lan=False)
    room, phases = Room(table, pace=0), []
    assert (room.screen, room.phase, room.asked) == ("table", "lobby", False)
    room.observe(lambda change: phases.append(change.new), "phase")
    state = json.dumps([room.get_state(), room.channel.get_state()])
    assert not re.search(rf"\bAnn\b|{table.status.code}", state)
    press(room, "agree")
    until(lambda: room.asked)
    play_hand(room)
    until(lambda: room.phase == "finished")
    assert (room.hand, room.scores) == (1, tuple(table.status.scores))
    assert json.dumps([room.get_state(), room.channel.get_state()]) == state
    press(room, "lobby")
    assert (room.screen, phases) == ("lobby", ["playing", "finished", None])
    until(lambda: room.busy is None)
    room.close()
