"""Thinking, reconnecting and leaving; timers; and going on without someone."""

import pytest

from paizhuo.engine import Problem
from paizhuo.p2p import Cheat, TableError, verify
from paizhuo.p2p.core import messages as m
from paizhuo.p2p.core.signing import Chartered, payload_of
from paizhuo.p2p.dishonest import CheatingSitting
from paizhuo.p2p.mesh.peer import Peer
from paizhuo.p2p.record import write_record
from support.tables import ONLY_PIPS, worded
from support.world import World, at_step, over, referee


def verified(machine, tmp_path):
    write_record(machine.peer.sitting.match, tmp_path / "record")
    return verify(tmp_path / "record", games=ONLY_PIPS)


def go_on(world, bots, *machines):
    assert world.run(lambda: all(machine.status.absent for machine in machines))
    for machine in machines:
        machine.do(lambda peer: peer.sitting.vote.go_on(bots))


@pytest.fixture
def world():
    return World()


def three(world, hands=3, **options):
    host = world.host(hands=hands, **options)
    return host, *world.seat(host, "Bo", "Cy")


def test_thinking_reconnecting_and_left_look_different(world):
    host = world.host(seats=4)
    (thinker,) = world.seat(host, "thinker", auto=None)
    crasher, leaver = world.seat(host, "crasher", "leaver")
    world.run(lambda: thinker.status.asked)
    world.run(seconds=1)
    crasher.kill()
    leaver.do(Peer.leave)
    leaver.kill()
    world.run(seconds=10)
    presences = [player.presence for player in host.status.players]
    assert presences == ["here", "thinking", "reconnecting", "left"]
    assert host.status.conviction is None

    crasher.boot()
    leaver.boot()
    assert world.run(lambda: not host.status.absent, seconds=5)


def test_a_timer_plays_the_default_move(world):
    host = world.host(seats=2, timer=5, auto=None)
    world.seat(host, "Bo")
    world.run(lambda: host.status.asked)
    asked_at, default = world.time, host.status.view.moves[0]
    assert host.status.deadline == pytest.approx(asked_at + 5, abs=0.3)
    assert not world.run(lambda: not host.status.asked, seconds=4.5)
    assert world.run(over(host))
    assert host.status.history.answers[2][0] == default


def test_without_a_timer_the_table_waits(world):
    host = world.host(seats=2, auto=None)
    world.seat(host, "Bo")
    assert not world.run(over(host), seconds=300)
    assert host.status.asked == (0,)


def test_a_resigned_seat_plays_out_the_hand_and_stops(world):
    host = world.host(seats=2, hands=5, auto=None)
    (guest,) = world.seat(host, "Bo")
    world.run(lambda: host.status.asked)
    host.peer.journal.update(stopping=True)
    assert world.run(lambda: guest.status.stopping, seconds=1)
    host.peer.sitting.seats.resign()
    assert world.run(over(host, guest))
    assert (guest.status.phase, len(guest.status.results)) == ("finished", 1)


@pytest.mark.parametrize("bots", [True, False])
@pytest.mark.parametrize("gone", [0, 2])
def test_the_others_go_on_with_the_scores_kept(world, tmp_path, bots, gone):
    machines = three(world)
    world.run(at_step(machines[1], "move", hand=2))
    before, name = machines[1].status.scores, machines[1].status.names[gone]
    machines[gone].kill()
    stay = [machine for machine in machines if machine.peer]
    go_on(world, bots, stay[0])  # The other plays by `auto`, and seconds it.
    assert world.run(lambda: stay[0].status.handovers)
    assert stay[0].status.scores == (before if bots else before[:gone] + before[gone + 1 :])
    assert world.run(over(*stay))

    report = verified(stay[1], tmp_path)
    (handover,) = report.handovers
    assert (report.verdict, report.head) == ("sound", stay[0].status.head)
    assert [result.hand for result in report.results] == [1, 2, 3]
    assert (handover.void, handover.absent) == (2, ((name, before[gone]),))
    assert set(handover.signers) == {machine.name for machine in stay}
    assert [p.name for p in report.players if p.bot] == [name] * bots
    assert all(worded(told.event) for told in stay[0].status.events)


def test_a_void_hand_cannot_be_cut_from_the_record(world, tmp_path):
    host, guest, gone = three(world, hands=1, patience=1)
    world.run(at_step(host, "move"))
    gone.kill()
    assert world.run(over(host, guest))
    assert verified(host, tmp_path).handovers[0].void == 1
    lines = (tmp_path / "record").read_bytes().splitlines(True)
    successor = max(i for i, line in enumerate(lines) if line.startswith(b'{"kind":"charter"'))
    for kept in range(2, successor):
        (tmp_path / "record").write_bytes(b"".join(lines[:kept] + lines[successor:]))
        assert verify(tmp_path / "record", games=ONLY_PIPS).verdict == "altered"


def test_nobody_goes_on_until_all_who_stay_agree(world):
    host = world.host(auto=None)
    (guest,) = world.seat(host, "Bo", auto=None)
    (gone,) = world.seat(host, "Cy")
    world.run(lambda: host.status.asked)
    with pytest.raises(TableError, match="nobody-absent"):
        host.peer.sitting.vote.go_on(True)
    gone.kill()
    go_on(world, True, host)
    assert not world.run(lambda: host.status.handovers, seconds=30)
    assert (guest.status.proposal.absent, guest.status.proposal.by) == ((2,), (0,))

    gone.boot()
    assert world.run(lambda: guest.status.proposal is None and host.status.proposal is None)
    assert host.status.asked and not host.status.handovers


def test_a_withheld_seed_leaves_the_hand_standing_and_the_match_finishes(world, tmp_path):
    class Withhold(Cheat):
        def speak(self, turn, body):
            return None if isinstance(body, m.Reveal) else body

    host = world.host(hands=1, patience=5)
    (guest,) = world.seat(host, "Bo")
    world.seat(host, "Cy", sitting=lambda *parts: CheatingSitting(Withhold(), *parts))
    assert world.run(over(host, guest))  # Though Cy stays on the line, and says nothing.
    report = verified(guest, tmp_path)
    (result,) = report.results
    assert (report.verdict, report.cheater, report.handovers[0].void) == ("sound", None, None)
    assert result.outcome.cards[2] is None
    assert report.scores[2] == 0 < report.scores[0]


def test_one_who_was_left_behind_sees_that_the_others_have_gone(world):
    host, _, gone = three(world, hands=200, patience=1)
    world.run(at_step(host, "move"))
    gone.kill()
    world.run(lambda: host.status.handovers)
    gone.boot()
    assert world.run(lambda: gone.status.absent == (0, 1), seconds=5)
    assert gone.status.players[0].presence == "left"
    assert not gone.status.handovers


def test_a_pledge_outlives_a_crash_and_ends_speech_at_the_old_table(world):
    host, guest, gone = three(world, auto=None)
    world.run(lambda: host.status.asked)
    gone.kill()
    go_on(world, True, host)
    assert world.run(lambda: guest.peer.journal.profile.pledges)
    guest.kill()
    guest.boot()
    with pytest.raises(TableError, match="signed-already"):
        guest.peer.sitting.sign(1, m.Next(True))
    assert world.run(lambda: host.status.handovers and guest.status.handovers)


def test_one_player_alone_cannot_lead_a_relay_or_the_others_away(world):
    relay = world.host(name=None, hands=2)
    *honest, rogue = world.seat(relay, "Al", "Bo", "Cy", accept=False)
    world.run(at_step(rogue, "move"))
    alone = referee(rogue).succession((0, 1), True)
    payload = payload_of(rogue.peer.sitting.match.successor(alone))
    rogue.peer.links.broadcast(Chartered(payload, (rogue.peer.signer.sign("charter", payload),)))
    rogue.kill()
    assert world.run(lambda: relay.status.handovers, seconds=1)
    assert not world.run(lambda: honest[0].status.handovers, seconds=5)

    go_on(world, False, *honest)
    assert world.run(over(relay, *honest))
    assert relay.status.names == ("Al", "Bo")


def test_the_last_player_left_can_close_the_match(world, tmp_path):
    host = world.host(seats=2, hands=3)
    (guest,) = world.seat(host, "Bo")
    world.run(at_step(host, "shuffle", hand=2))
    guest.kill()
    go_on(world, False, host)
    assert world.run(over(host))
    report = verified(host, tmp_path)
    assert (report.verdict, len(report.results), report.names) == ("sound", 1, ("host",))


def test_a_bot_that_fails_does_not_stop_the_table(world):
    host = world.host(seats=2, bots=1, auto=lambda view, rng: 1 / 0)
    assert world.run(over(host))
    failures = [t.event for t in host.status.events if t.event.code == "table.event.bot-failed"]
    assert "ZeroDivisionError" in worded(failures[0])


def test_a_refused_move_changes_nothing(world):
    host = world.host(seats=2, bots=1, auto=None)
    world.run(lambda: host.status.asked)
    world.run(seconds=1)
    before = host.status
    for seat, move in [(0, "1"), (0, "nonsense"), (1, "high")]:
        with pytest.raises(Problem):
            host.peer.sitting.seats.act(seat, move)
    world.run(seconds=1)
    assert host.status == before
