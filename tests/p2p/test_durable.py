import errno
import os
import stat
import subprocess
import sys
from types import SimpleNamespace

import pytest

from paizhuo.p2p import Table
from paizhuo.p2p.storage import durable
from support.commands import posix_only
from support.tables import PIPS, WAIT


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    (path := tmp_path / "kept").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), durable.replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


@posix_only
def test_a_link_is_followed_and_its_file_keeps_its_permissions(tmp_path):
    (path := tmp_path / ("n" * 255)).write_bytes(b"old")
    path.chmod(0o640)
    (link := tmp_path / "link").symlink_to(path.name)
    durable.write(link, b"new")
    assert link.is_symlink() and path.read_bytes() == b"new"
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


def test_a_new_file_has_the_usual_permissions(tmp_path):
    (tmp_path / "plain").write_bytes(b"")
    durable.write(tmp_path / "new", b"")
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_a_read_only_file_is_refused(tmp_path, monkeypatch):
    (path := tmp_path / "kept").write_bytes(b"old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # No mode stops root.
    with pytest.raises(PermissionError):
        durable.write(path, b"new")
    assert path.read_bytes() == b"old"


@posix_only
def test_standard_output_is_written_to_whether_a_pipe_or_a_file(tmp_path):
    code = (
        "from pathlib import Path; from paizhuo.p2p.storage import durable;"
        "durable.write(Path('/dev/stdout'), b'table '); print('end')"
    )
    assert subprocess.check_output([sys.executable, "-c", code]) == b"table end\n"
    (path := tmp_path / "log").write_bytes(b"earlier ")
    with path.open("ab") as file:
        subprocess.run([sys.executable, "-c", code], stdout=file, check=True)
    assert path.read_bytes() == b"earlier table end\n"


@pytest.mark.parametrize(("offered", "expected"), [(True, [51]), (False, [51, "fsync"])])
def test_macos_is_asked_to_empty_the_drives_cache(monkeypatch, offered, expected):
    calls = []

    def fcntl(descriptor, command):
        calls.append(command)
        if not offered:
            raise OSError(errno.ENOTSUP, "a network share")

    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "fcntl", SimpleNamespace(fcntl=fcntl, F_FULLFSYNC=51))
        patch.setattr(os, "fsync", lambda _: calls.append("fsync"))
        patch.setattr(sys, "platform", "darwin")
        durable.sync(0)
    assert calls == expected


@posix_only
def test_a_journals_name_and_then_a_records_are_on_disk_while_the_journal_is(home, monkeypatch):
    seen = set()

    def sync(descriptor):
        names = frozenset(path.parent.name for path in home.glob("*/*.jsonl"))
        seen.add((os.fstat(descriptor).st_ino, names))

    monkeypatch.setattr(durable, "sync", sync)
    with Table.host(PIPS, name="Ada", seats=2, bots=["easy"], auto="easy", lan=False) as table:
        table.wait(lambda status: status.over, WAIT)
    assert ((home / "journals").stat().st_ino, frozenset({"journals"})) in seen
    assert ((home / "records").stat().st_ino, frozenset({"journals", "records"})) in seen
    assert not table.journal.exists()
