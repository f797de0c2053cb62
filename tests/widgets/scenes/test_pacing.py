import time
from contextlib import nullcontext

import pytest

from paizhuo.engine import Event
from paizhuo.p2p.status import Status, Told
from paizhuo.widgets.scenes.room.pacing import BACKLOG, StatusPacer
from support.room import until


class FakeTable:
    status = Status()

    def subscribe(self, callback):
        self.report = callback
        return lambda: None


def after(serial, **fields):
    return Status(events=(Told(serial, 1, Event("four-colours.event.drew"), ()),), **fields)


@pytest.fixture
def followed():
    """A follower that has just shown a move, and would wait an hour before the next."""
    table, shown = FakeTable(), []
    pacer = StatusPacer(table, shown.append, nullcontext, pace=3600)
    pacer.start()
    table.report(after(0))
    until(lambda: shown[-1] == after(0))
    yield table, pacer, shown
    pacer.stop()


def test_the_next_move_waits_until_a_person_acts(followed):
    table, pacer, shown = followed
    table.report(after(1))
    table.report(after(2))
    time.sleep(0.2)
    assert shown[-1] == after(0)
    pacer.catch_up()
    assert shown[-1] == after(2)


@pytest.mark.parametrize("status", [after(0, asked=(1,)), after(1, deadline=1.0)])
def test_a_question_or_a_running_clock_does_not_wait(followed, status):
    table, _, shown = followed
    table.report(status)
    until(lambda: shown[-1] == status)


def test_the_screen_never_falls_far_behind(followed):
    table, _, shown = followed
    for serial in range(1, 31):
        table.report(after(serial))
    until(lambda: shown[-1] == after(30 - BACKLOG))
