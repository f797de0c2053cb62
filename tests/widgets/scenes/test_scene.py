"""Scenes on a host with one thread, as a phone is."""

from functools import partial
from types import SimpleNamespace

import pytest

from paizhuo.engine import Problem
from paizhuo.widgets.native.store import FileStore
from paizhuo.widgets.scenes.host import Host
from paizhuo.widgets.scenes.room.room import RoomScene
from support.scheduler import ManualScheduler


@pytest.fixture
def room():
    """Its tables only note what was asked of them, in `joining` and `closed`."""
    tables = SimpleNamespace(lan=False, joining=[], closed=[])
    tables.join = lambda code, done, **options: tables.joining.append(done)
    tables.close = lambda table, done, **options: tables.closed.append(table)
    return RoomScene(Host(ManualScheduler(), FileStore(), tables))


def join(room):
    room.press("join")
    room.press("name", "Bo")
    room.press("code", "42-815-307")
    room.press("sit")
    return room.host.tables.joining.pop()


def test_a_host_without_a_lan_offers_neither_hosting_nor_a_search(room):
    assert "bots" in room.controls and "host" not in room.controls
    room.press("join")
    assert "sit" in room.controls and "look" not in room.controls


def test_a_failure_to_join_is_shown_on_the_form(room):
    done = join(room)
    assert room.controls == ["close"]
    done(Problem("engine.not-your-turn"))
    assert "It is not your turn." in room.text and "sit" in room.controls


@pytest.mark.parametrize("give_up", [lambda room: room.press("close"), RoomScene.close])
def test_a_table_that_opens_when_it_is_no_longer_wanted_is_closed(room, give_up):
    done = join(room)
    give_up(room)
    done("the table")
    assert room.host.tables.closed == ["the table"] and room.table is None


def test_every_connected_page_gets_each_drawing(room):
    first, second = [], []
    room.connect(first.append)
    disconnect = room.connect(second.append)
    room.receive({"hello": True})
    room.press("bots")
    disconnect()
    room.press("back")
    assert len(first) == 3 and second == first[:2]


def test_a_job_is_dropped_once_it_is_cancelled_or_its_scene_is_closed(room):
    ran = []
    room.later(1, partial(ran.append, "kept"))
    room.later(1, partial(ran.append, "cancelled"))()
    room.later(2, partial(ran.append, "too late"))
    room.host.scheduler.run(1)
    room.close()
    room.host.scheduler.run(1)
    assert ran == ["kept"]
