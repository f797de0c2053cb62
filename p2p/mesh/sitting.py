"""A peer from the charter on: it gossips, catches up, signs for its seats and parts."""

from typing import Any

from msgspec.structs import replace

from paizhuo.p2p import limits
from paizhuo.p2p.core.errors import Garbage, Misconduct, TableError
from paizhuo.p2p.core.match import Match
from paizhuo.p2p.core.messages import Body, Entry
from paizhuo.p2p.core.referee import Receipt
from paizhuo.p2p.core.signing import Chartered, Signed, Signer, read_charter, table_id
from paizhuo.p2p.core.turn import Turn
from paizhuo.p2p.journal import Contact, Journal
from paizhuo.p2p.mesh import catchup
from paizhuo.p2p.mesh.frames import Frame, Have, Noted
from paizhuo.p2p.mesh.gossip import Gossip
from paizhuo.p2p.mesh.parting import Parting
from paizhuo.p2p.mesh.presence import Note, Roster
from paizhuo.p2p.mesh.seats import Conduct, Seats
from paizhuo.p2p.mesh.switchboard import Network, Switchboard


class Sitting:
    def __init__(
        self,
        signer: Signer,
        journal: Journal,
        links: Switchboard,
        network: Network,
        match: Match,
        conduct: Conduct,
    ) -> None:
        self.signer = signer
        self.journal = journal
        self.links = links
        self.match = match
        self.roster = Roster(signer, match, network.now)
        self.seats = Seats(signer.key, journal, match, conduct, network.now)
        self.parting = Parting(signer, journal, match, self.roster, network.now)
        self.caught_up = True
        """False after a restart, until a peer has shown that it holds nothing that we lack."""
        self._leaving = False
        self._gossip = Gossip(links, match, self.roster, network.now)
        self._network = network
        self._conduct = conduct
        self._asked: dict[bytes, Have] = {}
        self._addresses: dict[bytes, tuple[str, ...]] = {}
        self._absent_since: float | None = None

    @property
    def may_speak(self) -> bool:
        alone = self.match.referee.charter.keys == (self.signer.key,)
        return (self.caught_up or alone) and not self.parting.pledged

    @property
    def settled(self) -> bool:
        """Whether the match is over, and no honest peer needs anything more from us."""
        referee = self.match.referee
        if not referee.over:
            return False
        cheat = referee.conviction and referee.charter.seats[referee.conviction.seat].key
        others = set(referee.charter.keys) - {self.signer.key, cheat}
        return all((note := self.roster.note(key)) and note.state != "here" for key in others)

    @property
    def done(self) -> set[bytes]:
        """Once the match is over, the peers that have its end on disk, and need no more calls."""
        notes = map(self.roster.note, self.match.referee.charter.keys)
        return {n.key for n in notes if n and n.state == "done" and self.match.referee.over}

    # Links.

    def admitted(self, key: bytes) -> None:
        self._ask(key)

    def gone(self, key: bytes) -> None:
        self._asked.pop(key, None)

    def nudge(self) -> None:
        """Nothing has come for a while: perhaps something was lost."""
        for key in self.links.keys:
            self._ask(key)

    def handle(self, key: bytes, frame: Frame) -> None:
        if isinstance(frame, Signed):
            # A relay also serves those who are still at an old table, to agree a better successor.
            judge = self.match.referee if self.seats.ours else self.match
            if judge.receive(entry := Entry.read(frame)) is Receipt.NEW:
                if self.match.referee.over:
                    # Others will go once we say so, and no restart may resume a bad hand.
                    self.journal.sync()
                self._gossip.pass_on(entry, key)
        elif isinstance(frame, Have):
            self._compare(key, frame)
        elif isinstance(frame, Noted):
            if note := self.roster.read(frame):
                self._addresses[note.key] = note.addresses
                self.links.broadcast(frame, but=key)
        elif isinstance(frame, Chartered) and self._follows(frame):
            self.carry_on(frame)

    def _ask(self, key: bytes, *, closing: bool = False) -> None:
        self._asked[key] = catchup.position(self.match)
        self.links.send(key, replace(self._asked[key], closing=closing))
        # Notes mean nothing without the charter, so they go with each asking and not just once.
        for noted in self.roster.briefing(key):
            self.links.send(key, noted)

    def _compare(self, key: bytes, theirs: Have) -> None:
        sent = False
        # In play both logs move on all the time: to answer an answer would never end.
        for frame in () if theirs.closing else catchup.missing(self.match, theirs):
            self.links.send(key, frame)
            sent = True
        behind = catchup.behind(self.match, theirs)
        self.caught_up |= not behind and theirs.table is not None
        # Each asking follows progress on one side, so two peers cannot ask each other for ever.
        ours = catchup.position(self.match)
        if behind and ours != self._asked.get(key):
            self._ask(key)
        elif sent and not behind:
            self._ask(key, closing=True)

    def _follows(self, chartered: Chartered) -> bool:
        """Whether this is a successor for us to move to, and one that our log bears out."""
        match, charter = self.match, read_charter(chartered.payload)
        if charter.after is None or match.index(table_id(chartered.payload)) is not None:
            return False
        try:
            match.successor(charter.after)
        except Garbage:  # We may simply be behind.
            return False
        if self.journal.profile.role == "player":
            return charter.after == self.parting.pledged
        # One player alone can sign a successor. A relay must not be led away from the rest by it.
        rivals = [t.charter for t in match.tables if t.charter.after]
        return all(
            len(rival.keys) < len(charter.keys)
            for rival in rivals
            if rival.after and rival.after.table == charter.after.table
        )

    def carry_on(self, chartered: Chartered) -> None:
        self.match.carry_on(chartered)
        self.journal.add_charter(chartered)
        self.links.broadcast(chartered)

    def remember_addresses(self) -> None:
        contacts = {contact.key: contact.addresses for contact in self.journal.profile.contacts}
        for key, addresses in self._addresses.items():
            # The one that we reached them at may be one that they do not know they have.
            usable = [*filter(self._network.may_dial, addresses), *contacts.get(key, ())]
            contacts[key] = tuple(dict.fromkeys(usable))[: limits.ADDRESSES]
        self.journal.update(contacts=tuple(Contact(*contact) for contact in contacts.items()))

    # Our own seats.

    def work(self) -> bool:
        """Do one thing that is due, and say whether there was one."""
        self._gossip.send_spares(early=self.match.referee.over)
        if not self.seats.ours:
            return False
        if chartered := self.parting.work():
            self.carry_on(chartered)
            return True
        due = self.seats.due() if self.may_speak else None
        if due:
            self.speak(*due)
        elif self.match.referee.over or self.parting.wish:  # Others are waiting to hear of it.
            self.announce()
        return due is not None

    def speak(self, turn: Turn, choice: Any) -> None:
        body = turn.body_for(choice)
        try:
            self.match.referee.vet(turn.me.seat, body)
        except Misconduct as misconduct:
            if misconduct.params.get("seat", turn.me.seat) == turn.me.seat:
                raise TableError("table.error.own-fault", why=misconduct) from None
        self.links.broadcast(self.sign(turn.me.seat, body))

    def sign(self, seat: int, body: Body) -> Signed:
        """The one way that a message is signed: once a step, and on disk before it is returned."""
        referee = self.match.referee
        if referee.log.find(referee.log.step, seat) or self.parting.pledged:
            raise TableError("table.error.signed-already")
        entry = Entry.sign(self.signer, referee.message(seat, body))
        referee.receive(entry)
        self.journal.sync()
        return entry.signed

    def announce(self) -> None:
        """Send our note, if we have a seat and it is time to."""
        if not self.seats.ours:
            return
        seats, linked = self.match.referee.charter.seats, self.links.keys
        note = Note(
            match=self.match.tables[0].table,
            key=self.signer.key,
            table=self.match.referee.table,
            state="done" if self.match.referee.over else "left" if self._leaving else "here",
            addresses=self._network.addresses[: limits.ADDRESSES],
            hears=tuple(number for number, seat in enumerate(seats) if seat.key in linked),
            stopping=self.journal.profile.stopping,
            wish=self.parting.wish,
            pledge=self.parting.signature,
        )
        if noted := self.roster.write(note):
            self.links.broadcast(noted)

    def leave(self) -> None:
        self._gossip.send_spares(early=True)
        self._leaving = True
        self.announce()

    def lose_patience(self) -> None:
        """Go on without the absent after `patience`, or at once if nobody is here to be asked."""
        conduct, parting, now = self._conduct, self.parting, self._network.now()
        if not self.seats.ours or not parting.absent or self.match.referee.over:
            self._absent_since = None
            return
        self._absent_since = self._absent_since or now
        proposal = parting.proposal
        if conduct.auto and proposal:
            parting.go_on(proposal.bots)
        elif conduct.patience is not None and now - self._absent_since >= conduct.patience:
            parting.go_on(proposal.bots if proposal else True)
