"""Writes a finished record and a mid-hand journal of each game, in today's formats.

Run it from `tests`, as `python -m support.make_fixtures FOLDER`, only when a format gets a new
version, and into a new folder: every later release must open the old ones as they are.
"""

import json
import sys
from pathlib import Path

from paizhuo.engine.games import GAMES
from paizhuo.p2p import Sandbox
from support.world import World


def make(folder):
    expected = {}
    for name, game in GAMES.items():
        box = Sandbox(game, 2, seed=1, names=["Ada", "阿明"])
        standing = box.run()
        box.save(folder / f"{name}.record.jsonl")

        world = World()
        host = world.host(game, seats=2, name="阿明", bots=1)
        world.run(lambda h=host: h.peer.session and h.status.step.number > 25)
        host.play_options.auto = None
        world.run(lambda h=host: h.status.asked)
        host.peer.journal.update(lan=False)
        (folder / f"{name}.journal.jsonl").write_bytes(host.disk.getvalue())
        expected[name] = {
            "record": [standing.head, standing.fingerprint, standing.scores],
            "journal": [host.status.head, host.status.view.cards],
        }
    (folder / "expected.json").write_text(json.dumps(expected) + "\n", encoding="utf-8")


if __name__ == "__main__":
    make(Path(sys.argv[1]))
