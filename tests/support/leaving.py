"""Dishonest ways to leave, and short ways to go on without someone."""

import tempfile
from functools import partial
from pathlib import Path

from paizhuo.p2p import verify
from paizhuo.p2p.cheat import Leaver
from paizhuo.p2p.dishonest import CheatingSession
from paizhuo.p2p.status import Standing
from paizhuo.p2p.storage.record import write_record
from support.world import ALL_GAMES


class WalksOut(Leaver):
    def __init__(self, when):
        self.walks_out = when


class FallsSilent(Leaver):
    """Stays on the line, and says nothing from the first turn that suits it."""

    def __init__(self, when):
        self.when, self.silent = when, False

    def speak(self, turn, body):
        self.silent |= self.when(turn)
        return None if self.silent else body


def cheating(cheat):
    return {"make_session": partial(CheatingSession, cheat)}


def record_of(machine):
    with tempfile.TemporaryDirectory() as folder:
        write_record(machine.peer.session.match, path := Path(folder, "record"))
        return path.read_bytes()


def verify_bytes(record, **options):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "record")).write_bytes(record)
        return verify(path, games=ALL_GAMES, **options)


def verified(machine):
    """The report on a machine's record, once it is seen to say what that machine's screen does."""
    report, live = verify_bytes(record_of(machine)), machine.peer.session.match.standing()
    assert report.problem is None, report.problem
    if live.step is None:
        for field in Standing.__annotations__.keys() - {"conviction"}:
            assert getattr(report, field) == getattr(live, field), field
        assert report.cheater == live.cheater
    for player in report.everyone:
        hands = [dict(zip(r.names, r.outcome.scores, strict=True)) for r in report.results]
        columns = hands + [dict(handover.forfeits) for handover in report.handovers]
        assert player.score == sum(column.get(player.name, 0) for column in columns)
    return report


def go_on(world, bots, *machines, forfeit=True):
    world.run(lambda: all(machine.status.absent for machine in machines), seconds=400)
    for machine in machines:
        machine.do(lambda peer: peer.session.go_on(bots, forfeit))
