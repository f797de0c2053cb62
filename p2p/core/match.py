"""A match: its first table, and each that carried it on."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from paizhuo.engine import View
from paizhuo.engine.game import AnyGame
from paizhuo.engine.hand import Hand
from paizhuo.p2p.core import succession, version1
from paizhuo.p2p.core.charter import Charter, Succession, game_of
from paizhuo.p2p.core.chronicle import Chronicle, OnHand
from paizhuo.p2p.core.deck import Secrets
from paizhuo.p2p.core.errors import Garbage
from paizhuo.p2p.core.game_steps import ClaimStep, MoveStep
from paizhuo.p2p.core.ledger import Ledger, PendingHand
from paizhuo.p2p.core.log import MemoryMessageStore, MessageStore
from paizhuo.p2p.core.messages import Desertion, Entry
from paizhuo.p2p.core.referee import Receipt, Referee
from paizhuo.p2p.core.seating import Seating
from paizhuo.p2p.core.signing import (
    Chartered,
    Signed,
    check_signature,
    payload_of,
    read_charter,
    table_id,
)
from paizhuo.p2p.core.standing import standing_of
from paizhuo.p2p.core.succession import Successor
from paizhuo.p2p.core.summary import Standing


class Match:
    """The chain of tables that one peer, or one record, follows. The last is the one in play."""

    def __init__(
        self,
        chartered: Chartered,
        games: Mapping[str, AnyGame],
        store_for: Callable[[bytes], MessageStore] = lambda table: MemoryMessageStore(),
        on_hand: OnHand | None = None,
    ) -> None:
        """Raises `Garbage` unless this is a whole first charter, and `TableError` for its game."""
        charter = chartered.open()
        if charter.after or charter.played or any(seat.score for seat in charter.seats):
            raise Garbage("a match must start from nothing")
        self.game = game_of(charter.terms, games)
        self.chronicle = Chronicle(on_hand)
        self.tables: list[Referee] = []
        self.desertion: Desertion | None = None
        """The proof, if the match ended because someone played on at a table that they had left."""
        self._store_for = store_for
        self._known: dict[bytes, Referee] = {}
        """Every table that has been followed, even if a rival has since taken its place."""
        self._departures: dict[tuple[bytes, bytes], tuple[int, Chartered]] = {}
        """By table and key, the earliest step at which that key signed a successor, and which."""
        self._seat(chartered, Seating.opening(charter), Ledger((0,) * len(charter.seats)), None)

    @property
    def referee(self) -> Referee:
        return self.tables[-1]

    def index(self, table: bytes | None) -> int | None:
        return next((i for i, referee in enumerate(self.tables) if referee.table == table), None)

    def receive(self, entry: Entry, *, old_tables: bool = False) -> Receipt:
        """Take a message in. One for a table that has a successor is judged only if asked for."""
        index = self.index(entry.message.table)
        if index is None:
            return Receipt.STRAY
        table = self.tables[index]
        key = table.signer_of(entry)
        step, chartered = self._departures.get((table.table, key), (entry.message.step, None))
        if chartered and entry.message.step > step:
            self.convict(Desertion(chartered, entry.signed))
            return Receipt.STRAY
        return table.receive(entry) if old_tables or table is self.referee else Receipt.STRAY

    def successor(self, after: Succession) -> Successor:
        """What this succession leads to. Raises `Garbage` if the log does not bear it out."""
        index = self.index(after.table)
        if index is None:
            raise Garbage("a charter follows an unknown table")
        old = self.tables[index]
        if old.over or old.log.head_before(after.step) != after.reached:
            raise Garbage("a charter follows a step that this log lacks, or the end")
        return version1.succeed(old, after) if after.head else succession.succeed(old, after)

    def charter_after(self, after: Succession) -> Charter | None:
        """The charter that a succession leads to, if the log bears it out."""
        try:
            return self.successor(after).seating.charter
        except Garbage:
            return None

    def could_follow(self, chartered: Chartered) -> bool:
        """Whether the log bears a successor out, and does not show that a signer deserted it."""
        after = read_charter(chartered.payload).after
        charter = self.charter_after(after) if after else None
        if after is None or charter is None or payload_of(charter) != chartered.payload:
            return False
        old = self._known[after.table]
        return charter.protocol == 1 or not any(old.said_after(k, after.step) for k in charter.keys)

    def witness(self, chartered: Chartered) -> bool:
        """Note that its signers have left a table, and convict any who has played on there.

        Returns whether that is news. The charter need not be one to follow.
        """
        charter, news = chartered.open(), False
        after = charter.after
        index = self.index(after.table) if after and charter.protocol > 1 else None
        if after is None or index is None:
            return False
        old = self.tables[index]
        for key in set(charter.keys) & set(old.charter.keys):
            known = self._departures.get((old.table, key))
            if known is None or after.step < known[0]:
                self._departures[old.table, key], news = (after.step, chartered), True
            if said := old.said_after(key, after.step):
                self.convict(Desertion(chartered, said.signed))
        return news

    def convict(self, desertion: Desertion) -> None:
        """End the match on this proof, unless the deserter has no part in it any more.

        Raises `Garbage` if it proves nothing.
        """
        charter, entry = desertion.charter.open(), Entry.read(desertion.message)
        after, message, signed = charter.after, entry.message, entry.signed
        index = self.index(message.table)
        if index is None:  # We may simply be behind.
            return
        key = self.tables[index].signer_of(entry)
        check_signature(key, "message", signed.payload, signed.signature)
        # Under version 1 an honest peer could sign for a step that it had already passed.
        left = after and charter.protocol > 1 and key in charter.keys
        if not (after and left and after.table == message.table and after.step < message.step):
            raise Garbage("no desertion")
        if key in self.referee.charter.keys and not self.referee.conviction:
            self.desertion = desertion
            self.referee.convict_deserter(key, desertion, message.step)

    def carry_on(self, chartered: Chartered) -> None:
        """Move to a successor, in place of any other that followed the same table."""
        self.witness(chartered)
        if self.desertion:
            return
        after = chartered.open().after
        new = self.successor(after) if after else None
        if after is None or new is None or payload_of(new.seating.charter) != chartered.payload:
            raise Garbage("a charter does not carry the match on")
        self.referee.chronicle = Chronicle()  # Whatever it still hears is no part of the story.
        while self.referee.table != after.table:
            self.tables.pop()
        old, chronicle = self.referee, self.chronicle
        old.log.mark()
        chronicle.seat(old.seating)
        for entered in new.entered:
            chronicle.entered(entered)
        if after.back:
            chronicle.tell(old.hand, "table.event.back", seats=after.back)
        else:
            code = "table.event.bots-sit-in" if after.bots else "table.event.went-on"
            signers = [s for key in new.seating.charter.keys for s in old.seating.people(key)]
            chronicle.tell(old.hand, code, seats=signers, absent=after.absent)
        self._seat(chartered, new.seating, new.ledger, new.pending)

    def _seat(
        self, chartered: Chartered, seating: Seating, ledger: Ledger, pending: PendingHand | None
    ) -> None:
        self.chronicle.seat(seating)
        table = table_id(chartered.payload)
        if table not in self._known:
            store = self._store_for(table)
            self._known[table] = Referee(chartered, seating, self.game, store, ledger, pending)
        self.tables.append(self._known[table])
        self.referee.chronicle = self.chronicle
        # At a table that we have come back to, a hand may be under way.
        self.chronicle.follow(self.referee.hand, self.referee.dealer)

    def cut_short(self) -> None:
        """No more will come. A hand that lacks only seeds is scored without them."""
        referee = self.referee
        period = referee.periods[-1]
        hand, revealing = period.hand, period.revealing
        if hand is None or period.after:
            return
        if revealing and hand.stalled is None and not referee.over:
            referee.enter(hand.with_audits(revealing.audits()))
        else:
            self.chronicle.on_hand(hand.number, hand.names, hand.dealer.history())

    def transcript(self) -> Iterator[Chartered | Signed | Desertion]:
        """Everything signed, in an order that verifies."""
        for referee in self.tables:
            yield referee.chartered
            yield from referee.log.messages(to_mark=referee is not self.referee)
        if self.desertion:
            yield self.desertion

    def messages(self, step: int) -> list[dict[str, Any]]:
        return [signed.plain() for signed in self.referee.log.store.read(step)]

    def view(self, me: Secrets | None) -> View[Any] | None:
        """The hand on view, given a seat's secrets for that hand, or as a spectator sees it."""
        dealer, referee = self.chronicle.on_view, self.referee
        if dealer is None or dealer.play is None:
            return None
        play = dealer.play
        hand: Hand[Any, View[Any]] = play.hand
        if me is None:
            return hand.view(None, {})
        moving = isinstance(referee.step, MoveStep | ClaimStep) and me.seat in referee.waiting
        moves = play.moves(me) if moving and dealer is referee.dealer else ()
        return hand.view(me.seat, me.known(play.deck), moves)

    def standing(self) -> Standing:
        return standing_of(self.referee)
