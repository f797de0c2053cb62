"""Matches in a world that delays, reorders, repeats, drops and cuts, and whose machines crash.

From the `tests` folder, `python -m support.storm 1000` plays that many hands.
"""

import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

from paizhuo.p2p import verify
from paizhuo.p2p.core.messages import Entry
from paizhuo.p2p.mesh.frames import read_frame
from paizhuo.p2p.storage.record import write_record
from support.world import ALL_GAMES, World, over, referee

HANDS = 2
GOSSIP = b'{"kind":"message"', b'{"kind":"note"', b'{"kind":"have"'


class Storm(World):
    def __init__(self, seed):
        super().__init__(seed)
        self.seen = Counter()
        self.signed = {}
        self.after(1, self._weather)

    def crashes(self, machine):
        session = machine.peer.session
        kind = referee(machine).step.kind if session else "lobby"
        # Each crash makes its kind of step safer, so that the rare kinds get their share.
        if self.rng.random() > 0.03 / (1 + self.seen[f"crash at {kind}"]) ** 4:
            return False
        self.seen[f"crash at {kind}"] += 1
        return True

    def crashed(self, machine):
        if machine.peer:
            machine.kill()
            self.after(self.rng.uniform(0.1, 10), partial(self._restart, machine))

    def _restart(self, machine):
        if self.rng.random() < 0.3:
            self.seen["new address"] += 1
            machine.move()
        machine.boot()

    def carry(self, end, data):
        rng = self.rng
        if data.startswith(GOSSIP[0]):
            signed, message = Entry.read(read_frame(data))
            first = self.signed.setdefault((message.table, message.step, message.seat), signed)
            assert first == signed, f"seat {message.seat} signed step {message.step} twice"
        delay = rng.expovariate(1 if rng.random() < 0.02 else 100)
        end.clear_at = max(end.clear_at, self.time) + (delay if delay > 0.2 else 1e-4)
        times = [end.clear_at]
        if end.other.admitted and data.startswith(GOSSIP):
            fate = rng.choices(["delayed", "reordered", "repeated", "dropped"], [75, 20, 4, 1])[0]
            self.seen[fate] += 1
            late = end.clear_at + rng.expovariate(10)
            times = {"reordered": [late], "repeated": [*times, late], "dropped": []}.get(
                fate, times
            )
        for time in times:
            self.at(time, partial(end.other.arrive, data))

    def _weather(self):
        rng, host = self.rng, self.machines[0]
        self.blocked.clear()
        if rng.random() < 0.15:
            self.seen["cut link"] += 1
            self.cut(*rng.sample(self.machines, 2))
        if rng.random() < 0.02 and not self.seen["all crash at once"]:
            self.seen["all crash at once"] += 1
            for machine in self.machines:
                self.crashed(machine)
        for machine in self.machines:
            assert machine.error is None, machine.error
            machine.do(partial(self._look_around, host))
        self.after(3, self._weather)

    def _look_around(self, host, peer):
        """What mDNS does for a peer that has lost another, and a person for a join that failed."""
        if peer.journal.profile.host is None and host.peer:
            peer.journal.update(code=host.peer.journal.profile.code)
            peer.links.tries_left = 1
            peer.links.dial(host.addresses)
        wanted = peer.wanted
        peer.links.dial(a for m in self.machines if m.key in wanted for a in m.addresses)


def weather_a_match(seed, game=None):
    """Play one match, assert that nothing went wrong, and return what befell it."""
    rng, storm = Random(seed), Storm(seed)
    game = ALL_GAMES[game or rng.choice(sorted(ALL_GAMES))]
    seats, shape = rng.choice([2, 3, 3, 4]), rng.choice(["mesh", "star", "relay"])

    def fickle(view, _):
        """Unlike a real bot, it may choose otherwise when asked again after a crash."""
        return rng.choice(view.moves) if rng.random() < 0.15 else game.bots["easy"](view, rng)

    bots = int(shape != "relay" and seats > 2 and rng.random() < 0.3)
    name = None if shape == "relay" else "host"
    host = storm.host(game, seats, HANDS, name=name, bots=bots, auto=fickle)
    for number in range(seats - bots - bool(name)):
        storm.join(host, f"guest {number}", accept=shape == "mesh", auto=fickle)
    if rng.random() < 0.3:
        storm.join(host)

    machines = storm.machines
    storm.run(over(*machines), seconds=1800)
    statuses = [machine.status for machine in machines]
    assert all(s.phase == "finished" for s in statuses), "false blame"
    assert len({(s.head, s.scores) for s in statuses}) == 1, "forked"
    assert all(len(s.results) == HANDS for s in statuses), "lost a hand"
    with tempfile.TemporaryDirectory() as folder:
        write_record(rng.choice(machines).peer.session.match, Path(folder, "record"))
        report = verify(Path(folder, "record"), games=ALL_GAMES)
    assert (report.verdict, report.head) == ("sound", statuses[0].head), "bad record"
    return storm.seen + Counter({f"hands of {game.name}": HANDS, f"{shape} tables": 1})


def main(weather, matches):
    seen, failed = Counter(), False
    with ProcessPoolExecutor() as pool:
        for seed, match in enumerate([pool.submit(weather, seed) for seed in range(matches)]):
            if error := match.exception():
                failed = True
                print(f"seed {seed}: {error!r}", flush=True)
            else:
                seen += match.result()
            print(f"{seed + 1} matches", end="\r", file=sys.stderr)
    for what, times in sorted(seen.items()):
        print(f"{times:10,} {what}")
    print("Failed." if failed else "Passed.")
    sys.exit(failed)


if __name__ == "__main__":
    main(weather_a_match, int(sys.argv[1]) // HANDS)
