import os
import signal
import socket
import time
from contextlib import ExitStack

import pytest

from paizhuo.p2p import Table, saved_tables
from paizhuo.p2p.storage.unfinished import UNPLAYED_SECONDS, unfinished
from support import commands
from support.commands import PATIENCE, posix_only, started
from support.journals import AILMENTS, ailing, killed, relays

pytestmark = posix_only


def pupil(stack, opening, name, **options):
    options |= {"at": opening["address"], "accept": False, "lan": False}
    table = Table.join(opening["code"], name=name, home=stack.home, **options)
    return stack.enter_context(table)


@pytest.fixture
def pupils(tmp_path):
    with ExitStack() as stack:
        stack.home = tmp_path / "pupils"
        yield stack


def openings(teacher, count):
    lines = [teacher.expect(event="opened") for _ in range(count)]
    return {line["table"]: line for line in lines}


def codes(opened):
    return {number: line["code"] for number, line in opened.items()}


@pytest.mark.parametrize("ailment", AILMENTS)
def test_resume_names_a_journal_that_will_not_open_and_says_why(paizhuo, home, ailment):
    path = ailing(home, ailment)
    code, _, err = paizhuo("resume")
    assert code == 2 and str(path) in err and AILMENTS[ailment] in err


def test_resume_says_that_a_journal_is_read_only(paizhuo, home, monkeypatch):
    path = ailing(home, "sound")
    monkeypatch.setattr(os, "access", lambda *_: False)  # No mode stops root.
    code, _, err = paizhuo("resume")
    assert code == 2 and str(path) in err and "read-only" in err


def test_a_pipe_among_the_journals_is_not_waited_for(paizhuo, home):
    (home / "journals").mkdir(parents=True)
    os.mkfifo(home / "journals" / "pipe.jsonl")
    assert "pipe.jsonl" in paizhuo("resume").err


def test_a_killed_watcher_resumes_as_a_watcher_despite_a_damaged_journal(home, pupils):
    terms = {"seats": 2, "hands": 1, "bots": ["easy"], "lan": False, "home": pupils.home}
    host = pupils.enter_context(Table.host("five-elements", name="Ann", **terms))
    host.agree()
    host.wait(timeout=PATIENCE)
    opening = {"code": host.status.code, "address": host.status.addresses[0]}
    watcher = pupil(pupils, opening, None, watch=True)
    watcher.wait(lambda status: status.phase == "playing", PATIENCE)
    killed(watcher, home, "watcher")
    damaged = ailing(home, "damaged")
    host.close()
    with (
        Table.resume(host.journal, auto="easy", lan=False) as host,
        started("resume") as again,
    ):
        end = again.finish()
    assert end["head"] == host.status.head and str(damaged) in again.err
    assert not any("table" in line for line in again.seen)


@pytest.mark.parametrize("ending", ["SIGKILL", "SIGINT"])
def test_a_classroom_comes_back_with_its_numbers_its_codes_and_its_lobbies(pupils, ending):
    with started("classroom", "five-elements", "--tables", 4, "--seats", 2, "--hands", 1) as first:
        opened = openings(first, 4)
        for name in ("Ann", "Bo"):
            pupil(pupils, opened[1], name, auto="easy")
        playing = [pupil(pupils, opened[3], name) for name in ("Cy", "Di")]
        first.expect(event="result", table=1)
        for table in playing:
            table.agree()
        first.expect(table=3, phase="playing")
        first.send_signal(getattr(signal, ending))
        first.wait(PATIENCE)
    with started("resume") as again:
        lines = [again.expect(event="opened") for _ in range(3)]
        assert [(line["table"], line["code"]) for line in lines] == [*codes(opened).items()][1:]
        assert again.expect(table=3, phase="playing")["names"] == ["Cy", "Di"]
        assert pupil(pupils, opened[4], "Ed").status.phase == "lobby"


def test_a_class_that_has_ended_leaves_no_unused_table_behind(pupils):
    with started("classroom", "five-elements", "--tables", 2, "--seats", 2, "--hands", 1) as class_:
        opened = openings(class_, 2)
        for name in ("Ann", "Bo"):
            pupil(pupils, opened[1], name, auto="easy")
        class_.expect(event="result", table=1)
        class_.send_signal(signal.SIGINT)
        class_.finish(130)
    assert saved_tables() == [] and "resume" not in class_.err


def test_a_classroom_that_cannot_open_leaves_nothing_behind(paizhuo, monkeypatch):
    host = Table.host

    def second_port_taken(game, classroom, port, **terms):
        port = taken.getsockname()[1] if classroom == 2 else 0
        return host(game, classroom=classroom, port=port, lan=False, **terms)

    monkeypatch.setattr(Table, "host", second_port_taken)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, err = paizhuo("classroom", "five-elements")
    assert code == 2 and "Cannot listen" in err and saved_tables() == []


def test_two_classrooms_are_offered_apart_and_a_journal_picks_its_whole_class(paizhuo, home):
    earlier = relays(home, "20260301-090000", [1, 3])
    relays(home, "20260301-090020", [1, 2])
    relays(home, "20260301-100000", [4])
    ran = paizhuo("resume", "--json")
    offers = {tuple(line["tables"]): line["journal"] for line in ran.lines[:-1]}
    assert ran.code == 2 and offers.keys() == {(1, 3), (1, 2), (4,)}
    with started("resume", offers[1, 3]) as again:
        assert codes(openings(again, 2)) == {1: earlier[0], 3: earlier[1]}


def test_relays_without_numbers_come_back_as_one_classroom(home):
    made = relays(home, "20260301-090000", [None, None, None])
    with started("resume") as again:
        found = codes(openings(again, 3))
    assert list(found) == [1, 2, 3] and set(found.values()) == set(made)


def test_only_a_classroom_that_never_began_lapses(home):
    relays(home, "20260301-090000", [1, 2])
    ailing(home, "sound")
    for age, left in ((UNPLAYED_SECONDS - 600, 3), (UNPLAYED_SECONDS + 600, 1)):
        for path in (home / "journals").glob("*.jsonl"):
            os.utime(path, (time.time() - age,) * 2)
        unfinished()
        assert len(saved_tables()) == left


def limited(monkeypatch, option, files):
    shell = ["sh", "-c", f'ulimit {option} {files}; exec "$@"', "sh"]
    monkeypatch.setattr(commands, "COMMAND", [*shell, *commands.COMMAND])


def test_a_large_class_is_seated_under_a_soft_limit_of_256(monkeypatch, pupils):
    limited(monkeypatch, "-Sn", 256)
    with started("classroom", "five-elements", "--tables", 25) as teacher:
        opened = openings(teacher, 25)
        for number in (1, 25):
            for name in "ABCD":
                pupil(pupils, opened[number], name)
            teacher.expect(table=number, names=list("ABCD"))


def test_a_class_too_large_for_the_hard_limit_is_refused_at_once(monkeypatch):
    limited(monkeypatch, "-n", 256)
    with started("classroom", "five-elements", "--tables", 25) as teacher:
        assert teacher.finish(2)["key"] == "files.classroom.too-many"
    assert saved_tables() == []


def test_the_teacher_is_told_of_a_caller_for_whom_there_is_no_descriptor(monkeypatch):
    limited(monkeypatch, "-n", 48)
    with started("classroom", "five-elements", "--tables", 1) as teacher, ExitStack() as stack:
        port = int(openings(teacher, 1)[1]["address"].rpartition(":")[2])
        for _ in range(45):
            stack.enter_context(socket.create_connection(("127.0.0.1", port)))
        assert "turned away" in teacher.expect(key="files.classroom.turned-away")["error"]
