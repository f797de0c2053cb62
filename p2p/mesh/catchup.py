"""Peers compare how far their logs go, and whoever has more sends it, a batch at a time."""

from collections.abc import Generator, Iterator

from paizhuo.p2p.core.match import Match
from paizhuo.p2p.core.messages import Desertion, Entry
from paizhuo.p2p.core.referee import Referee
from paizhuo.p2p.core.signing import Chartered, Signed
from paizhuo.p2p.mesh.frames import Have

BATCH_BYTES = 256 * 1024
FORK_STEPS = 256
"""A fork stalls at the first step that needs both sides, so its root is never further back."""


def position(match: Match | None) -> Have:
    if match is None:
        return Have(None)
    referee = match.referee
    heard, convicted = tuple(sorted(referee.heard)), referee.conviction is not None
    return Have(referee.table, referee.log.step, referee.log.head, heard, convicted)


def behind(match: Match | None, theirs: Have) -> bool:
    """Whether they hold something that we lack."""
    if match is None or theirs.table is None:
        return theirs.table is not None
    index = match.index(theirs.table)
    if index != len(match.tables) - 1:
        return index is None
    referee = match.referee
    if theirs.step != referee.log.step:
        return theirs.step > referee.log.step
    return not set(theirs.heard) <= referee.heard.keys()


def missing(match: Match, theirs: Have) -> Iterator[Chartered | Signed | Desertion]:
    """The next batch of what we hold and they lack."""
    index = match.index(theirs.table)
    if theirs.table is None:
        yield match.tables[0].chartered
    elif index is None:
        # They follow a successor that we do not. If ours has more signers, they will move.
        yield from (referee.chartered for referee in match.tables[1:])
        yield from filter(None, [match.desertion])
    elif not theirs.convicted:
        referee = match.tables[index]
        if (yield from _messages(referee, theirs)):
            yield from referee.evidence
            yield from (later.chartered for later in match.tables[index + 1 : index + 2])


def _messages(referee: Referee, theirs: Have) -> Generator[Signed, None, bool]:
    """Returns whether the batch reached the end of the log."""
    log = referee.log
    if theirs.step <= log.step and theirs.head != log.head_before(theirs.step):
        # Someone has told us different things. Our side of it is the other half of the proof.
        for step in range(max(0, theirs.step - FORK_STEPS), theirs.step):
            yield from log.store.read(step)
        return True
    size = 0
    for step in range(theirs.step, log.step + 1):
        if size > BATCH_BYTES:
            return False
        for signed in log.store.read(step):
            if step > theirs.step or Entry.read(signed).message.seat not in theirs.heard:
                size += len(signed.payload)
                yield signed
    return True
