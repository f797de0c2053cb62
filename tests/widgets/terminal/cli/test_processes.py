"""Whole matches between separate processes, over TCP."""

import signal
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from paizhuo.p2p import Table, saved_tables
from support.commands import PATIENCE, posix_only, result, started
from support.own_game import TRICKS


def hosting(game, *flags):
    return started("host", game, "--seats", 2, "--hands", 1, "--name", "Ann", *flags)


def joining(opening, *flags):
    return started("join", opening["code"], "--at", opening["address"], "--name", "小明", *flags)


@pytest.mark.parametrize("game", ["five-elements", "four-colours"])
def test_all_end_on_the_same_head_and_verify_agrees(paizhuo, game):
    with hosting(game, "--auto") as host:
        opening = host.expect()
        wrong = opening["code"][:-1] + str((int(opening["code"][-1]) + 1) % 10)
        refused = paizhuo("join", wrong, "--at", opening["address"], "--auto")
        assert (refused.code, "That table code is wrong" in refused.err) == (2, True)
        with joining(opening, "--auto", "--no-accept") as guest:
            ends = [host.finish(), guest.finish()]
    assert {"event": "dealt", "hand": 1} in guest.seen
    assert ends[0]["names"] == ["Ann", "小明"]
    verified = paizhuo("verify", ends[1]["record"], "--json")
    assert verified.code == 0
    assert result(ends[0]) == result(ends[1]) == result(verified.lines[0])
    assert saved_tables() == []


def test_a_killed_player_resumes_with_the_same_cards(tmp_path, tricks_folder):
    """In Five Tricks everyone must move, whatever the deal."""
    options = {"seats": 2, "hands": 1, "auto": "easy", "lan": False, "home": tmp_path}
    with Table.host(TRICKS, name="Ann", **options) as host:
        opening = {"code": host.status.code, "address": host.status.addresses[0]}
        with joining(opening, "--game", TRICKS) as guest:
            guest.type("agree")
            before = guest.expect(event="asked", kind="move")
            guest.kill()
        with started("resume", "--game", TRICKS) as guest:
            after = guest.expect(event="asked")
            guest.type("resign\nyes")
            end = guest.finish()
        assert after == before
        assert end["finished"]
        assert end["head"] == host.wait(lambda status: status.over, PATIENCE).head


def test_a_watcher_follows_to_the_same_end(tmp_path, tricks_folder):
    options = {"seats": 2, "bots": ["easy"], "lan": False, "home": tmp_path}
    with Table.host(TRICKS, name="Ann", **options) as host:
        host.agree()
        status = host.wait(timeout=PATIENCE)
        opening = {"code": status.code, "address": status.addresses[0]}
        with joining(opening, "--watch", "--game", TRICKS) as watcher:
            watcher.expect(event="dealt", hand=1)
            host.resign()
            assert watcher.finish()["head"] == host.wait(lambda s: s.over, PATIENCE).head
    assert not any(line.get("event") == "asked" for line in watcher.seen)


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_seat_resumable(number):
    with started("play", "five-elements", "--seats", 2, "--name", "Ann") as player:
        player.expect(event="asked")
        player.send_signal(number)
        assert player.finish(128 + number)["finished"] is False
    assert "paizhuo resume" in player.err
    assert [(saved.name, saved.in_use) for saved in saved_tables()] == [("Ann", False)]


def test_resume_picks_among_several(paizhuo):
    for name in ("Ann", "Bo"):
        # Even a player who gets no turn is asked whether to play the second hand.
        ran = paizhuo("play", "five-elements", "--seats", 2, "--hands", 2, "--name", name)
        assert (ran.code, "paizhuo resume" in ran.err) == (0, True)
    several = paizhuo("resume")
    assert several.code == 2
    assert all(str(saved.path) in several.out for saved in saved_tables())
    assert "Ann, Bo" in paizhuo("resume", "--name", "Cy").err
    assert paizhuo("resume", "--name", "bo", "--json").lines[-1]["names"][0] == "Bo"
    with Table.resume(next(saved for saved in saved_tables() if saved.name == "Bo")):
        end = paizhuo("resume", "--auto", "--json").lines[-1]
    assert (end["names"][0], end["finished"]) == ("Ann", True)


def test_a_classroom_relays_for_players_who_accept_no_connections():
    line = "classroom five-elements --tables 2 --seats 2 --hands 1 --rule wood_earth=answerable"
    with started(*line.split()) as teacher, ExitStack() as stack:
        openings, pupils = [teacher.expect(), teacher.expect()], {}
        for opening in openings:
            for name in ("Ann", "Bo"):
                options = {"at": opening["address"], "accept": False, "lan": False, "auto": "easy"}
                pupil = stack.enter_context(Table.join(opening["code"], name=name, **options))
                pupils[opening["table"]] = pupil
        teacher.finish()
        ends = {n: pupil.wait(lambda status: status.over, PATIENCE) for n, pupil in pupils.items()}
    results = {line["table"]: line["head"] for line in teacher.seen if line["event"] == "result"}
    assert results == {number: end.head for number, end in ends.items()}
    assert ends[2].terms.rules["wood_earth"] == "answerable"


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The folder in which a demonstration keeps its journals."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def test_demo_narrates_and_leaves_only_the_record(paizhuo, scratch, home, tmp_path):
    record = tmp_path / "demo.jsonl"
    code, out, _ = paizhuo("demo", "five-elements", "--seats", 2, "--hands", 1, "--record", record)
    assert code == 0
    assert "The card turned up is" in out
    assert "The 2 processes ended on the same hash" in out
    assert paizhuo("verify", record).code == 0
    assert not list(scratch.iterdir()) and not home.exists()


@pytest.mark.parametrize(
    ("game", "seats", "kind", "reason"),
    [
        ("five-elements", 2, "stacked-shuffle", "false-shuffle"),
        ("five-elements", 3, "two-faced", "two-faced"),
        ("four-colours", 2, "changed-claim", "changed-seal"),
        (TRICKS, 3, "lone-successor", "desertion"),
    ],
)
def test_demo_catches_the_planted_cheat(paizhuo, scratch, tricks_folder, game, seats, kind, reason):
    assert kind in paizhuo("demo", game, "--cheat", "list").out.splitlines()
    ran = paizhuo("demo", game, "--seats", seats, "--hands", 1, "--cheat", kind, "--json")
    end = ran.lines[-1]
    assert ran.code == 0
    assert end["cheater"] == end["planted"] in range(seats)
    assert end["caught"]["key"] == f"table.cheat.{reason}"
    assert Path(end["record"]).exists()
    assert not list(scratch.iterdir())


def test_demo_pays_nothing_for_a_withheld_seed_and_convicts_nobody(paizhuo, tricks_folder):
    ran = paizhuo("demo", TRICKS, "--seats", 3, "--cheat", "withheld-seed", "--json")
    end = ran.lines[-1]
    planted, last = end["names"][end["planted"]], end["results"][-1]
    assert (ran.code, end["agreed"], end["cheater"]) == (0, True, None)
    assert last["unpaid"] == planted and last["points"][planted] <= 0


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="needs /proc to see children")
def test_an_interrupted_demo_leaves_nothing_behind(scratch):
    with started("demo", "five-elements", "--seats", 2, "--hands", 100) as demo:
        demo.expect(event="players")
        children = Path(f"/proc/{demo.pid}/task/{demo.pid}/children").read_text("ascii").split()
        demo.terminate()
        demo.finish(128 + signal.SIGTERM)
    assert len(children) == 2
    assert not any(Path("/proc", child).exists() for child in children)
    assert not list(scratch.iterdir())
