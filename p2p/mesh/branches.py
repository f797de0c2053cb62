"""Which successor to follow, when groups that cannot hear each other may each sign one."""

from collections.abc import Collection

from paizhuo.p2p.core.match import Match
from paizhuo.p2p.core.signing import Chartered, read_charter, table_id
from paizhuo.p2p.mesh import ballot
from paizhuo.p2p.mesh.presence import Roster


def prefers(
    us: bytes, match: Match, roster: Roster, chartered: Chartered, unable: Collection[bytes]
) -> bool:
    """Whether to move to this successor of one of our tables.

    `unable` are the players at our present table who are absent or sidelined, ourselves included.
    """
    charter, referee = read_charter(chartered.payload), match.referee
    index = match.index(charter.after.table) if charter.after else None
    if index is None or referee.over:
        return False
    offered = ballot.Branch(table_id(chartered.payload), frozenset(charter.keys))
    first = match.tables[0].charter.keys
    notes = [note for key in first if key != us and (note := roster.recent_note(key))]
    elsewhere = {note.key: note.begun for note in notes if match.index(note.table) is None}
    if index == len(match.tables) - 1:
        here = {us, *(note.key for note in notes if note.table == referee.table)}
        remaining = here.intersection(referee.charter.keys).difference(offered.keys, unable)
        cut_off = us in referee.charter.keys and roster.lately_alone
        return ballot.should_follow(us, offered, remaining, elsewhere, cut_off)
    company = set(referee.charter.keys)
    if us not in company:  # An onlooker has no reason to wait for anyone.
        company.difference_update(unable)
    sibling, begun = match.tables[index + 1], has_begun(match, index + 1)
    ours = ballot.Branch(sibling.table, frozenset(sibling.charter.keys))
    return ballot.should_switch(us, ours, offered, begun, company, elsewhere)


def has_begun(match: Match, index: int = -1) -> bool:
    """Whether all of a table's players have spoken there, or some have gone on from it."""
    table = match.tables[index]
    return table is not match.referee or table.log.step > 0
