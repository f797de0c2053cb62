import pytest

from paizhuo.engine import Event
from paizhuo.p2p.status import Status, Told
from paizhuo.widgets.scenes.room.pacing import BACKLOG, StatusPacer
from support.scheduler import ManualScheduler


class Followed:
    """A table whose first move has just been shown, with a minute to wait before the next."""

    status = Status()

    def __init__(self):
        self.scheduler, self.shown = ManualScheduler(), []
        self.pacer = StatusPacer(self, self.scheduler, self.shown.append, pace=60)
        self.pacer.catch_up()
        self.report(after(0))

    def subscribe(self, callback):
        self._callback = callback
        return lambda: None

    def report(self, *statuses):
        for status in statuses:
            self._callback(status)
        self.scheduler.run()


def after(serial, **fields):
    return Status(events=(Told(serial, 1, Event("four-colours.event.drew"), ()),), **fields)


def test_each_move_stays_on_show_for_the_pace():
    table = Followed()
    table.report(after(1), after(2))
    for seconds, serial in (59, 0), (1, 1), (59, 1), (1, 2):
        table.scheduler.run(seconds)
        assert table.shown[-1] == after(serial)


def test_the_latest_move_is_shown_as_soon_as_a_person_acts():
    table = Followed()
    table.report(after(1), after(2))
    table.pacer.catch_up()
    table.scheduler.run(600)
    assert table.shown[1:] == [after(0), after(2)]


@pytest.mark.parametrize("status", [after(0, asked=(1,)), after(1, deadline=1.0)])
def test_a_question_or_a_running_clock_does_not_wait(status):
    table = Followed()
    table.report(status)
    assert table.shown[-1] == status


def test_the_screen_never_falls_far_behind():
    table = Followed()
    table.report(*map(after, range(1, 31)))
    assert table.shown[-1] == after(30 - BACKLOG)


def test_nothing_is_shown_after_stopping():
    table = Followed()
    table.report(after(1))
    table.pacer.stop()
    table.scheduler.run(600)
    assert table.shown[-1] == after(0)
