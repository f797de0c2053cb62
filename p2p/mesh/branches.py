"""Which successor to follow, when groups that cannot hear each other may each sign one."""

from paizhuo.p2p.core.match import Match
from paizhuo.p2p.core.signing import Chartered, read_charter, table_id
from paizhuo.p2p.mesh import ballot
from paizhuo.p2p.mesh.presence import Roster


def prefers(us: bytes, match: Match, roster: Roster, chartered: Chartered) -> bool:
    """Whether to move to this successor of one of our tables."""
    charter, referee = read_charter(chartered.payload), match.referee
    index = match.index(charter.after.table) if charter.after else None
    if index is None or referee.conviction:
        return False
    offered = ballot.Branch(table_id(chartered.payload), frozenset(charter.keys))
    first = match.tables[0].charter.keys
    notes = [note for key in first if key != us and (note := roster.recent_note(key))]
    if index == len(match.tables) - 1:
        here = {note.key for note in notes if note.table == referee.table and note.state == "here"}
        remaining = (here | {us}) & set(referee.charter.keys) - offered.keys
        cut_off = us in referee.charter.keys and roster.lately_alone
        return ballot.should_follow(us, offered, remaining, cut_off)
    if referee.finished and us in referee.charter.keys:
        return False
    sibling = match.tables[index + 1]
    ours = ballot.Branch(sibling.table, frozenset(sibling.charter.keys))
    elsewhere = {note.key: note.begun for note in notes if match.index(note.table) is None}
    return ballot.should_switch(us, ours, offered, has_begun(match, index + 1), elsewhere)


def has_begun(match: Match, index: int = -1) -> bool:
    """Whether all of a table's players have spoken there, or some have gone on from it."""
    table = match.tables[index]
    return table is not match.referee or table.log.step > 0
