"""`PeerLoop` with no thread, socket or file: on the simulated world's clock and network."""

from itertools import pairwise
from pathlib import Path

import pytest

from paizhuo.engine import Problem
from paizhuo.p2p import TableError
from paizhuo.p2p.mesh import loop
from paizhuo.p2p.mesh.loop import PeerLoop
from paizhuo.p2p.mesh.report import status_of
from support.world import World

NOON = 1_000_000


class Host:
    """Takes a machine's peer over, as its loop's scheduler and store."""

    def __init__(self, machine):
        self.world, self.machine = machine.world, machine
        self.now, self.later = machine.now, machine.world.after
        self.wanted = False
        self.statuses, self.records, self.deleted = [], 0, None
        self.loop = PeerLoop(machine.peer, self, self, self.publish, machine.kill)
        # The world ticks its other machines, but this one has only its own timers.
        machine.do = lambda event=None: event and self.loop.handle(event)
        self.loop.start()

    def wall_time(self):
        return NOON + self.now()

    def save_record(self, match):
        self.records += 1
        return Path("record")

    def release(self, *, delete=False):
        assert self.deleted is None
        self.deleted = delete

    def publish(self, status):
        self.statuses.append((self.now(), status))

    def until(self, condition):
        self.world.run(lambda: condition(self.loop.status))
        return self.loop.status


def table(timer=None, **play_options):
    """A host under a loop, and a guest who plays by itself."""
    world = World()
    host = Host(world.host(seats=2, timer=timer, **play_options))
    (guest,) = world.seat(host.machine, "Bo")
    return host, guest


def test_a_match_is_played_recorded_once_and_its_journal_deleted():
    host, _ = table()
    assert host.until(lambda status: status.over).record == Path("record")
    host.loop.close(forget=False)
    assert host.until(lambda status: status.closed).error is None
    assert (host.records, host.deleted) == (1, True)


def test_news_is_reported_no_more_often_than_it_can_be_read():
    host, _ = table()
    host.until(lambda status: status.over)
    times = [time for time, _ in host.statuses]
    assert len(times) > 3
    assert min(b - a for a, b in pairwise(times)) > loop.REPORT_SECONDS - 1e-9


def test_a_request_shows_its_effect_and_a_refused_one_leaves_the_table_open():
    host, _ = table(auto=None)
    host.until(lambda status: status.asked)
    with pytest.raises(Problem, match="no-such-move"):
        host.loop.request(lambda peer: peer.session.seats.act(0, "nonsense"))
    assert host.loop.status.asked and not host.loop.status.closed
    host.loop.request(lambda peer: peer.session.seats.act(0, "high"))
    assert not host.loop.status.asked


def test_a_timer_wakes_the_loop_and_its_deadline_is_in_wall_time():
    host, _ = table(timer=20, auto=None)
    asked = host.until(lambda status: status.asked)
    assert asked.deadline == pytest.approx(host.wall_time() + 20)
    host.until(lambda status: status.step.number > asked.step.number)
    assert host.wall_time() == pytest.approx(asked.deadline, abs=0.1)


def test_it_lingers_for_a_peer_that_has_not_seen_the_end():
    host, guest = table()
    host.world.run(lambda: host.loop.peer.session and host.loop.peer.session.match.referee.over)
    host.world.cut(host.machine, guest)
    began = host.now()
    host.loop.close(forget=False)
    host.until(lambda status: status.closed)
    assert host.now() - began == pytest.approx(loop.LINGER_SECONDS, abs=0.3)


def test_a_journal_that_another_program_wants_is_let_go_and_kept():
    host, _ = table(auto=None)
    host.until(lambda status: status.asked)
    host.wanted = True
    assert host.until(lambda status: status.closed).error.code == "table.error.taken-over"
    assert (host.records, host.deleted) == (1, False)
    with pytest.raises(TableError, match="taken-over"):
        host.loop.request(lambda peer: None)


def test_reading_a_status_runs_no_bot_and_writes_nothing():
    views = []
    host, _ = table(auto=lambda view, rng: views.append(view) or view.moves[0])
    peer = host.loop.peer

    def handle_and_look(event=None):
        if event:
            event(peer)
            before = len(views), host.machine.disk.getvalue()
            status_of(peer)
            assert (len(views), host.machine.disk.getvalue()) == before
            host.loop.handle(lambda peer: None)

    host.machine.do = handle_and_look
    host.until(lambda status: status.over)
    assert views
