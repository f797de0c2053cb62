"""A match: its first table, and each that carried it on."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from paizhuo.engine import View
from paizhuo.engine.game import AnyGame
from paizhuo.engine.hand import Hand
from paizhuo.p2p.core.charter import Charter, Succession, game_of
from paizhuo.p2p.core.chronicle import Chronicle, OnHand
from paizhuo.p2p.core.deck import Secrets
from paizhuo.p2p.core.errors import Garbage
from paizhuo.p2p.core.game_steps import ClaimStep, MoveStep
from paizhuo.p2p.core.log import MemoryShelf, Shelf
from paizhuo.p2p.core.messages import Entry
from paizhuo.p2p.core.referee import Receipt, Referee
from paizhuo.p2p.core.signing import Chartered, Signed, payload_of, table_id
from paizhuo.p2p.core.succession import successor
from paizhuo.p2p.status import Handover, Player, Standing


class Match:
    def __init__(
        self,
        chartered: Chartered,
        games: Mapping[str, AnyGame],
        shelves: Callable[[bytes], Shelf] = lambda table: MemoryShelf(),
        on_hand: OnHand | None = None,
    ) -> None:
        """Raises `Garbage` unless this is a whole first charter, and `TableError` for its game."""
        charter = chartered.open()
        if charter.after or charter.played or any(seat.score for seat in charter.seats):
            raise Garbage("a match must start from nothing")
        self.game = game_of(charter.terms, games)
        self.chronicle = Chronicle(on_hand)
        self.tables: list[Referee] = []
        self._handovers: list[Handover] = []
        self._shelves = shelves
        self._seat(chartered, charter)

    @property
    def referee(self) -> Referee:
        return self.tables[-1]

    def index(self, table: bytes | None) -> int | None:
        return next((i for i, referee in enumerate(self.tables) if referee.table == table), None)

    def receive(self, entry: Entry) -> Receipt:
        """Take a message in at whichever table it names, even one that has a successor."""
        index = self.index(entry.message.table)
        return Receipt.STRAY if index is None else self.tables[index].receive(entry)

    def successor(self, after: Succession) -> Charter:
        """The charter that this succession leads to. Raises `Garbage` if there is none."""
        index = self.index(after.table)
        if index is None:
            raise Garbage("a charter follows an unknown table")
        old = self.tables[index]
        return successor(old.charter, self.game, old.ending_of(after), after)

    def carry_on(self, chartered: Chartered) -> None:
        """Move to a successor, in place of any other that followed the same table."""
        charter = chartered.open()
        after = charter.after
        if after is None or payload_of(self.successor(after)) != chartered.payload:
            raise Garbage("a charter does not carry the match on")
        while self.referee.table != after.table:
            self.tables.pop()
            self._handovers.pop()
        old, chronicle = self.referee, self.chronicle
        old.chronicle = Chronicle()  # Whatever it still hears is no part of the story.
        chronicle.seat(seat.name for seat in old.charter.seats)
        ending = old.ending_of(after)
        chronicle.results = [r for r in chronicle.results if r.hand <= ending.hand]
        chronicle.scored(ending, after.unaudited)
        void = old.hand if chronicle.abandoned(old.hand, old.dealer) else None
        if void:
            chronicle.tell(void, "table.event.void", hand=void)
        names, scores = chronicle.names, ending.scores(after.unaudited)
        signers = [old.charter.seats_of(key)[0] for key in charter.keys]
        code = "table.event.bots-sit-in" if after.bots else "table.event.went-on"
        chronicle.tell(old.hand, code, seats=signers, absent=after.absent)
        absent = tuple((names[seat], scores[seat]) for seat in after.absent)
        self._handovers.append(Handover(void, absent, tuple(names[s] for s in signers), after.bots))
        self._seat(chartered, charter)

    def _seat(self, chartered: Chartered, charter: Charter) -> None:
        self.chronicle.seat(seat.name for seat in charter.seats)
        shelf = self._shelves(table_id(chartered.payload))
        self.tables.append(Referee(chartered, charter, self.game, shelf, self.chronicle))

    def cut_short(self) -> None:
        """No more will come. A hand that lacks only seeds is scored without them."""
        referee, ending = self.referee, self.referee.ending
        if ending.unaudited and not referee.over:
            referee.scores = ending.scores(ending.unaudited)
            self.chronicle.scored(ending, ending.unaudited)
        self.chronicle.abandoned(referee.hand, referee.dealer)

    def transcript(self) -> Iterator[Chartered | Signed]:
        """Everything signed, in an order that verifies."""
        for referee in self.tables:
            yield referee.chartered
            for step in range(referee.log.step + 1):
                yield from referee.log.shelf.read(step)

    def messages(self, step: int) -> list[dict[str, Any]]:
        return [signed.plain() for signed in self.referee.log.shelf.read(step)]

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
        referee, charter = self.referee, self.referee.charter
        return Standing(
            terms=charter.terms,
            players=tuple(
                Player(i, self.chronicle.names[i], seat.bot, charter.runner(i), score=score)
                for i, (seat, score) in enumerate(zip(charter.seats, referee.scores, strict=True))
            ),
            fingerprint=referee.fingerprint,
            head=referee.log.head.hex(),
            step=None if referee.over else referee.info,
            results=tuple(self.chronicle.results),
            handovers=tuple(self._handovers),
            conviction=referee.conviction,
        )
