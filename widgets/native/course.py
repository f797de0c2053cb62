"""A computer's host for the course and the labs: a progress file, and real peers on loopback."""

import tempfile
from collections.abc import Generator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from paizhuo.p2p import Cheat, Sandbox
from paizhuo.widgets.labs.host import LabHost
from paizhuo.widgets.native.host import native_host
from paizhuo.widgets.native.progress import ProgressFile
from paizhuo.widgets.scenes.host import OpenTable


def course_host() -> LabHost:
    """A host for one scene of the course or the labs."""
    host = native_host()
    return LabHost(
        **vars(host), progress=ProgressFile(), record_of=_record_of, play_cheat=_play_cheat
    )


def _record_of(box: Sandbox) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        return box.save(Path(folder) / "record.jsonl").read_bytes()


def _play_cheat(
    game: str, cheat: Cheat, names: Sequence[str], hands: int
) -> Generator[list[OpenTable], None, None]:
    # Imported only now, so that no lesson waits for Twisted.
    from paizhuo.p2p.dishonest import CheatingTable
    from paizhuo.p2p.table import Options, Table

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="paizhuo-lab-")))

        def options(seat: int) -> Options:
            return {"auto": "easy", "lan": False, "home": folder / str(seat)}

        first = stack.enter_context(
            Table.host(game, name=names[0], seats=3, hands=hands, **options(0))
        )
        code, at = first.status.code or "", first.status.addresses[0]
        stack.enter_context(
            CheatingTable.join(code, name=names[1], at=at, cheat=cheat, **options(1))
        )
        third = stack.enter_context(Table.join(code, name=names[2], at=at, **options(2)))
        for table in (first, third):
            while not table.status.over:
                with suppress(TimeoutError):
                    table.wait(lambda status: status.over, 0.25)
                yield [first, third]
        yield [first, third]
