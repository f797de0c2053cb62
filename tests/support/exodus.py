"""The storm, with players who go: for good, for a sleep, in the middle of a vote, or to cheat.

From the `tests` folder, `python -m support.exodus 300` plays that many matches.
"""

import io
import sys
from collections import Counter
from functools import partial
from random import Random

from paizhuo.lessons.cheats import LoneSuccessor, WithheldSeed
from paizhuo.p2p import Cheat
from paizhuo.p2p.core.errors import Garbage
from paizhuo.p2p.core.messages import Entry
from paizhuo.p2p.core.signing import Chartered, read_charter, table_id
from paizhuo.p2p.mesh.journal import entries
from support.leaving import FallsSilent, WalksOut, cheating, verified
from support.storm import Storm, main
from support.world import ALL_GAMES, over, referee

HANDS = 4
FATES = "vanishes", "leaves", "steps away", "sleeps", "is cut off", "signs alone and goes"


class Exodus(Storm):
    """Its first player, the `anchor`, never goes for good and never cheats."""

    def __init__(self, seed):
        super().__init__(seed)
        self.anchor = None
        self.gone, self.dishonest, self.finished = set(), set(), set()
        self.said = {}
        self.exiled = {}
        self.departures = self.rng.choice([1, 2, 2, 3])
        self.after(1, self._watch)

    def crashes(self, machine):
        voting = machine.peer.session and any(machine.peer.session.vote.stance)
        if voting and self.rng.random() < 0.1 / (1 + self.seen["died in a vote"]) ** 2:
            self.seen["died in a vote"] += 1
            if machine is not self.anchor and self.rng.random() < 0.5:
                self.gone.add(machine)
            return True
        return self.rng.random() < 0.2 and super().crashes(machine)

    def carry(self, end, data):
        session = end.machine.peer and end.machine.peer.session
        if session and session.match.referee.over:
            self.finished.add(end.machine)
        super().carry(end, data)

    def _restart(self, machine):
        if machine not in self.gone and machine.peer is None:
            super()._restart(machine)

    def connect(self, caller, peer, address):
        called = [m for m in self.machines if address in m.addresses]
        exiled = any(self.exiled.get(machine, 0) > self.time for machine in (caller, *called))
        super().connect(caller, peer, "nowhere" if exiled else address)
        if exiled and caller.peer is peer:
            caller.do(lambda peer: peer.links.unreachable(address, None))

    def _watch(self):
        """Check every screen against what has really happened, and at times send someone off."""
        seated = [m for m in self.machines if m.peer and m.peer.session]
        for machine in seated:
            machine.do(partial(self._check_screen, machine))
        players = [m for m in seated if m.peer and m.peer.session.seats.ours]
        started = all(m.peer and m.peer.session for m in self.machines) or self.said or self.gone
        if players and started and self.departures and self.rng.random() < 0.25:
            self.departures -= 1
            self._befall(self.rng.choice(players))
        self.after(0.5, self._watch)

    def _befall(self, machine):
        fate = self.rng.choice(FATES[2:5] if machine is self.anchor else FATES)
        if referee(machine).over or machine in self.gone:
            return
        self.seen[fate] += 1
        self.said.setdefault(machine.key, set())
        if fate == "is cut off":
            self.exiled[machine] = self.time + self.rng.uniform(10, 60)
            for end in [end for end in self.ends if end.machine is machine]:
                end.dropped()
            return
        if fate in ("leaves", "steps away"):
            self.said[machine.key].add("left" if fate == "leaves" else "away")
            machine.do(lambda peer: peer.leave(for_good=fate == "leaves"))
        elif fate == "signs alone and goes":
            machine.do(self._sign_alone)
        if fate not in ("sleeps", "steps away"):
            self.gone.add(machine)
        machine.kill()
        self.after(self.rng.uniform(10, 60), partial(self._restart, machine))

    def _sign_alone(self, peer):
        try:
            peer.links.broadcast(peer.session.lone_successor(peer.session.match.referee.log.step))
        except Garbage:  # There is no such successor at this step.
            return

    def _check_screen(self, machine, peer):
        status, seating = machine.status, referee(machine).seating
        by_key = {m.key: m for m in self.machines}
        for player in status.everyone:
            owner = by_key[seating.owner(player.seat)]
            if player.replaced or owner in self.dishonest:
                continue
            if player.presence in ("left", "away") and owner not in self.finished:
                assert player.presence in self.said.get(owner.key, ()), (
                    f"{owner.name} is called {player.presence}: {_whereabouts(self)}"
                )
            assert not (player.stopping or player.resigned or player.timed_out), "words in a mouth"
        if status.cheater is not None:
            assert by_key[seating.owner(status.cheater)] in self.dishonest, "false blame"
        assert bool(status.left_behind) == (status.role == "player" and not peer.session.seats.ours)
        assert not (status.left_behind and (status.asked or status.proposals))


def _cheat(rng):
    def sometimes(*kinds):
        return lambda turn: turn.kind in kinds and turn.step.at.hand and rng.random() < 0.3

    return rng.choice(
        [
            ("withholds a winning seed", WithheldSeed()),
            ("deserts", LoneSuccessor()),
            ("walks out", WalksOut(sometimes("shares", "unseal", "reveal"))),
            ("falls silent", FallsSilent(sometimes("shares", "unseal", "reveal", "end"))),
        ]
    )


def weather_an_exodus(seed, game=None):
    """Play one match, check that all who remain finish and are told no lie, and say what befell."""
    rng, storm = Random(seed), Exodus(seed)
    game = ALL_GAMES[game or rng.choice(["pips"] * 4 + sorted(ALL_GAMES))]
    seats, shape = rng.choice([2, 3, 3, 4, 4]), rng.choice(["mesh", "mesh", "relay"])
    hands = HANDS if game.name == "pips" else 2
    host = storm.host(game, seats, hands, name=None if shape == "relay" else "host", patience=8)
    cheat = rng.randrange(1, seats) if rng.random() < 0.4 else None
    for seat in range(shape == "mesh", seats):
        what, how = _cheat(rng) if seat == cheat else (None, Cheat())
        options = {"accept": shape == "mesh", "patience": rng.uniform(0, 15), **cheating(how)}
        guest = storm.join(host, f"guest {seat}", **options)
        if what:
            storm.seen[what] += 1
            storm.dishonest.add(guest)
    players = [machine for machine in storm.machines if machine.name]
    storm.anchor = players[0]
    if rng.random() < 0.5:
        storm.join(host)

    def remaining():
        return [m for m in storm.machines if m not in storm.gone | storm.dishonest]

    try:
        storm.run(lambda: over(*remaining())(), seconds=900)
    except AssertionError as error:
        error.add_note(_whereabouts(storm))
        raise
    reports = {machine: verified(machine) for machine in remaining()}
    for report in reports.values():
        _check_record(storm, report, players)
    heads = {report.head for machine, report in reports.items() if machine.name}
    storm.seen["parted for good"] += len(heads) > 1
    storm.seen["took a seat back"] += any(h.back for h in reports[storm.anchor].handovers)
    return +storm.seen + Counter([f"ended {reports[storm.anchor].verdict}"])


def _whereabouts(storm):
    lines = ["someone never finished"]
    for machine in storm.machines:
        fate = "gone" if machine in storm.gone else "cheat" if machine in storm.dishonest else ""
        lines.append(f"{machine.name} {fate}")
        if machine.peer and machine.peer.session:
            status, tables = machine.status, machine.peer.session.match.tables
            lines[-1] += (
                f" at {[(t.table.hex()[:4], len(t.charter.keys)) for t in tables]} {status.step}"
                f" {[p.presence for p in status.players]} {status.proposals} {status.sidelined}"
                f" links={len(machine.peer.links.keys)} caught up={machine.peer.session.caught_up}"
            )
    return "\n".join(lines)


def _check_record(storm, report, players):
    by_name = {machine.name: machine for machine in players}
    if report.verdict == "misconduct":
        assert by_name[report.names[report.cheater]] in storm.dishonest, "false blame"
        return
    assert report.step is None and (report.verdict == "sound") == (not report.not_vouching)
    # Whoever is said to vouch did sign final scores, and in a sound match that is everyone.
    assert all(_signed_scores(by_name[report.names[seat]]) for seat in report.vouching)
    if report.terms.game != "pips":
        assert sum(report.scores) == 0, "points were made or lost"
    for result in report.results:
        assert all(result.outcome.scores[seat] <= 0 for seat in result.unaudited), "leaving paid"


def _signed_scores(machine):
    """Whether its own journal holds final scores that it signed."""
    seats, found = {}, False
    for _, entry in entries(io.BytesIO(machine.disk.getvalue())):
        if isinstance(entry, Chartered):
            seats[table_id(entry.payload)] = read_charter(entry.payload).seats_of(machine.key)
        for message in (Entry.read(signed).message for signed in getattr(entry, "messages", ())):
            found |= message.body.kind == "end" and message.seat in seats[message.table]
    return found


if __name__ == "__main__":
    main(weather_an_exodus, int(sys.argv[1]))
