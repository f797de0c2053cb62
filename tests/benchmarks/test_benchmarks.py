"""The benchmark's own logic, at tiny sizes. Nothing here depends on how long anything takes."""

import json
from collections import Counter
from functools import partial
from random import Random

import pytest

from benchmarks import commands, counting, dealing, loopback, scale, sections
from benchmarks.figures import Figure, at_least, at_most, race, ratios
from paizhuo.engine import four_colours
from paizhuo.p2p.core import steps
from paizhuo.p2p.crypto import group, shuffle
from paizhuo.p2p.crypto.errors import Invalid

FACES = tuple("abcdef")


def test_a_race_cancels_a_machine_that_slows_down():
    now, turns = [0], []

    def work(name, cost, units):
        turns.append(name)
        now[0] += cost * units * (100 + len(turns))
        return units

    slow, fast = race([partial(work, "s", 3, 5), partial(work, "f", 1, 7)], 2, lambda: now[0])
    assert "".join(turns) == "sffs"
    assert (slow, fast) == ([303, 312], [102, 103])
    found = ratios(slow, fast)
    assert found["low"] < 2.98 < 3.02 < found["high"]
    assert found["ratio"] == pytest.approx(3, abs=0.001)


def test_a_figure_says_whether_its_aim_is_met():
    assert [at_least(2, value).met for value in (1.9, 2, 3)] == [False, True, True]
    assert [at_most(2, value).met for value in (1.9, 2, 3)] == [True, True, False]
    figure = Figure("At most {peak:.0f} MB.", at_most(100, 120), peak=120)
    assert str(figure).endswith("120 MB. Aim: at most 100, NOT MET.")
    assert figure.fields()["aim"] == {"value": 120, "bound": 100, "at_least": False, "met": False}


def test_the_deal_gives_every_card_to_one_peer():
    hands = dealing.deal(3, FACES, 6)
    assert [len(hand) for hand in hands] == [2, 2, 2]
    assert sorted(card for hand in hands for card in hand) == list(FACES)


def test_every_peer_verifies_every_shuffle(monkeypatch):
    verified = Counter()

    def verify(ctx, *statement):
        verified[ctx.seat] += 1
        return shuffle.verify_shuffle(ctx, *statement)

    monkeypatch.setattr(steps, "verify_shuffle", verify)
    dealing.deal(3, FACES, 6)
    assert verified == {0: 3, 1: 3, 2: 3}
    monkeypatch.setattr(steps, "prove_shuffle", lambda *_: b"")
    with pytest.raises(Invalid):
        dealing.deal(3, FACES, 6)


def test_multiplications_are_counted_by_kind():
    point = group.mul(5, group.G)

    def work():
        group.evaluate([(2, point), (3, point), (4, group.G)])
        group.dot_secret([6, 7, 8, 9], [point, point, point, group.G])

    counts = dealing.multiplications(work)
    assert counts == {dealing.PUBLIC: 2, dealing.SECRET: 3, dealing.BASE: 1}
    assert [dealing.bare(name, 3)() for name in counts] == [3, 3, 3]


def test_the_hands_to_be_counted_are_complete():
    rng = Random(0)
    for _ in range(20):
        cards, tiles = counting.complete_hand(rng), counting.complete_mahjong_hand(rng)
        assert len(cards) == 21 and four_colours.score(" ".join(cards)).complete
        assert len(set(tiles) & set(range(136))) == len(tiles) == 14


def test_a_wait_ends_when_the_last_peer_has_the_news():
    mover = loopback.Diary(1, 4, {7: 10}, [(7, 9), (8, 10.5), (9, 20)])
    slow = loopback.Diary(2, 5, {}, [(6, 8), (7, 11), (9, 13)])
    assert loopback.time_to_deal([mover, slow]) == 3
    assert loopback.times_to_spread([mover, slow]) == [3]


def test_halves_leave_out_the_start_and_show_growth():
    assert scale.halves([50, 52, 54, 56, 58, 60]) == {"early": 2, "late": 2, "ratio": 1}
    assert scale.halves([n * n for n in range(1, 21)])["ratio"] == 2.5


def test_only_a_whole_match_on_the_relays_chain_is_finished():
    good = {"finished": True, "hands": 2, "cheater": None, "head": "ab"}
    faults = [{"finished": False}, {"hands": 1}, {"cheater": 0}, {"head": "cd"}]
    assert scale.finished_alike([good, *(good | fault for fault in faults)], good, 2) == 1


def test_a_command_is_read_sampled_and_not_allowed_to_fail():
    with commands.open_shell() as shell:
        good, bad = shell.start("score", "rKAE"), shell.start("score", "nonsense")
        scale.follow([good])
        assert [line["hu"] for line in good.lines] == [2] and good.peak > 0
        with pytest.raises(RuntimeError, match="exited with 2"):
            scale.follow([bad])


def test_a_section_is_told_in_text_and_in_json(capsys, monkeypatch):
    def run(effort):
        yield Figure(
            "Packages of Twisted or Jupyter that score imports: {heavy}.",
            at_most(0, effort),
            heavy=effort,
        )

    monkeypatch.setitem(sections.SECTIONS, "small", sections.Section(run))
    sections.main(["small"])
    assert "score imports: 1. Aim: at most 0, NOT MET." in capsys.readouterr().out
    sections.main(["small", "--json", "--effort", "2"])
    _, figure, _ = map(json.loads, capsys.readouterr().out.splitlines())
    assert (figure["section"], figure["heavy"], figure["aim"]["met"]) == ("small", 2, False)


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["limit", "lacking"], "needs no-such-peer"),
        (["limit", "nothing"], "no section “nothing”"),
        (["--effort", "0"], "above 0"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(capsys, monkeypatch, args, said):
    monkeypatch.setitem(sections.SECTIONS, "lacking", sections.Section(None, ("no-such-peer",)))
    with pytest.raises(SystemExit, match="2"):
        sections.main(args)
    out, err = capsys.readouterr()
    assert said in err and not out
