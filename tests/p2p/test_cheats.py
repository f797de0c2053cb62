"""Every cheat is caught at its step, by every honest seat and by the verifier, and nobody else."""

import pytest

from paizhuo.lessons.cheats import CHEATS, kinds
from paizhuo.p2p import Cheat, Sandbox, verify
from paizhuo.p2p.core import messages as m
from paizhuo.p2p.core.deck import Secrets
from support.tables import ONLY_PIPS, PIPS, kinds_played, worded

CAUGHT = {
    "stacked-shuffle": ("shuffle", "false-shuffle"),
    "rogue-key": ("key", "rogue-key"),
    "false-share": ("shares", "false-share"),
    "card-not-held": ("move", "card-not-held"),
    "illegal-move": ("move", "illegal-move"),
    "two-faced": (None, "two-faced"),
    "changed-coin": ("unseal", "changed-seal"),
    "changed-claim": ("unseal", "changed-seal"),
    "wrong-seed": ("reveal", "wrong-seed"),
    "false-verdict": ("accept", "false-verdict"),
    "false-dispute": ("accept", "false-dispute"),
    "pair-chow": ("reveal", "hidden-illegal-move"),
}
CASES = [(game, kind) for game in ("five-elements", "four-colours") for kind in kinds(game)]


def caught(box, seat, tmp_path, **options):
    conviction = box.standing.conviction
    assert {cheater for i, cheater in enumerate(box.verdicts) if i != seat} == {seat}
    report = verify(box.save(tmp_path / "record.jsonl"), **options)
    assert (report.verdict, report.cheater) == ("misconduct", seat)
    assert report.conviction.step.number == conviction.step.number
    assert report.ranking[-1].seat == seat
    assert worded(report.conviction.reason) == worded(conviction.reason)
    return conviction


def test_every_cheat_is_offered_for_some_game():
    assert {kind for _, kind in CASES} == CAUGHT.keys() == CHEATS.keys()


@pytest.mark.parametrize(("game", "kind"), CASES)
def test_cheat_is_caught_at_its_step(game, kind, tmp_path):
    seats = 3 if kind in ("two-faced", "stacked-shuffle", "rogue-key") else 2
    box = Sandbox(game, seats, hands=30, cheats={1: CHEATS[kind]()}, seed=kind)
    played = kinds_played(box)
    conviction = caught(box, 1, tmp_path)
    step, reason = CAUGHT[kind]
    assert conviction.reason.code == f"table.cheat.{reason}"
    if kind == "two-faced":  # The second face arrives just after the first was played.
        lie = conviction.reason.params["step"]
        assert conviction.step.number == lie + 1
        assert box.messages(lie)[0]["body"]["kind"] == "move"
    else:
        assert conviction.step.kind == step
    if kind in ("stacked-shuffle", "rogue-key"):
        assert played["shares"] == 0
    if kind == "pair-chow":
        assert conviction.reason.params["why"].rule == "four-colours.pair-chow"


class Rewrite(Cheat):
    def __init__(self, kind, change):
        self.kind, self.change = kind, change

    def speak(self, turn, body):
        return self.change(turn, body) if isinstance(body, self.kind) else body


def with_fields(**fields):
    return lambda turn, body: body.replace(**fields)


def from_another_seed(turn, body):
    other = Secrets(turn.me.seat, bytes(32))
    turn.me._key = other.key(turn.step.at)
    return turn.step.speak(other, None)


def flipped(turn, body):
    return body.replace(answer=not body.answer)


@pytest.mark.parametrize(
    ("kind", "change", "step", "reason"),
    [
        (m.Commit, with_fields(digest=b"short"), "commit", "malformed"),
        (m.Commit, lambda turn, body: m.Next(True), "commit", "malformed"),
        (m.Seal, with_fields(digest=b""), "seal", "malformed"),
        (m.KeyShare, with_fields(proof=b""), "key", "malformed"),
        (m.KeyShare, from_another_seed, "reveal", "key-not-from-seed"),
        (m.Shuffled, with_fields(cards=b"\0" * 660), "shuffle", "malformed"),
        (
            m.Shuffled,
            lambda turn, body: turn.step.speak(Secrets(turn.me.seat, bytes(32)), None),
            "reveal",
            "shuffle-not-from-seed",
        ),
        (m.Shares, with_fields(shares=b""), "shares", "malformed"),
        (m.Moved, with_fields(move="nonsense"), "move", "malformed"),
        (m.Moved, with_fields(slots=(9,)), "move", "card-not-held"),
        (m.Moved, with_fields(slots=(), shares=b""), "move", "card-not-held"),
        (m.Moved, with_fields(move="high", slots=(), shares=b""), "move", "illegal-move"),
        (m.Declared, flipped, "reveal", "false-declaration"),
        (m.BoxKey, with_fields(key=bytes(32)), "box-key", "malformed"),
        (m.Box, with_fields(box=b"empty"), "accept", "false-verdict"),
        (m.Accept, with_fields(dispute=bytes(32)), "accept", "false-dispute"),
        (m.Accept, with_fields(dispute=b"short"), "accept", "malformed"),
        (m.Reveal, with_fields(seed=b""), "reveal", "wrong-seed"),
        (m.End, with_fields(scores=(0, 999)), "end", "false-scores"),
    ],
)
def test_each_check_on_a_message_convicts_its_signer(kind, change, step, reason, tmp_path):
    box = Sandbox(PIPS, 2, hands=8, cheats={1: Rewrite(kind, change)}, seed=1)
    box.run()
    conviction = caught(box, 1, tmp_path, games=ONLY_PIPS)
    assert (conviction.step.kind, conviction.reason.code) == (step, f"table.cheat.{reason}")


def test_a_false_verdict_that_an_accomplice_accepts_comes_out_at_the_audit():
    class Accomplice(Cheat):
        def speak(self, turn, body):
            return m.Accept(None) if isinstance(body, m.Accept) else body

    cheats = {0: Rewrite(m.Box, flipped), 1: Accomplice()}
    standing = Sandbox(PIPS, 3, hands=12, cheats=cheats, seed=1).run()
    assert (standing.cheater, standing.conviction.step.kind) == (0, "reveal")


def test_finished_hands_stand_when_a_cheat_is_caught():
    late = Rewrite(m.Commit, lambda turn, body: m.Commit(b"") if turn.step.at.hand == 3 else body)
    standing = Sandbox(PIPS, 2, hands=5, cheats={1: late}, seed=1).run()
    assert [result.hand for result in standing.results] == [1, 2]
    assert standing.scores[0] == sum(result.outcome.scores[0] for result in standing.results)


@pytest.mark.parametrize("game", ["five-elements", "four-colours"])
def test_a_record_that_lacks_only_a_seed_is_scored_without_it(game, tmp_path):
    honest = Sandbox(game, 2, seed=3).run().results[0].outcome
    for seat in range(2):
        box = Sandbox(game, 2, cheats={seat: Rewrite(m.Reveal, lambda *_: None)}, seed=3)
        assert box.run().step.waiting == (seat,)
        report = verify(box.save(tmp_path / "record.jsonl"))
        (result,) = report.results
        assert (report.verdict, report.cheater, report.agreed) == ("unfinished", None, 0)
        assert (result.unaudited, result.outcome.cards[seat]) == ((seat,), None)
        if seat == honest.winner:
            assert (result.unpaid, result.outcome.winner, report.scores) == (seat, None, (0, 0))
        else:
            assert (result.unpaid, result.outcome.winner) == (None, 1 - seat)
            assert -report.scores[seat] == report.scores[1 - seat] >= honest.scores[1 - seat]
