"""One table's public state. Players, watchers and the verifier all run this same judge."""

from collections import deque
from collections.abc import Sequence
from enum import Enum, auto
from functools import partial
from typing import Any

from paizhuo.engine import Event
from paizhuo.engine.game import AnyGame
from paizhuo.p2p import limits
from paizhuo.p2p.core.charter import PROTOCOL, Charter, Succession
from paizhuo.p2p.core.chronicle import Chronicle
from paizhuo.p2p.core.dealer import Dealer, toss
from paizhuo.p2p.core.deck import Place
from paizhuo.p2p.core.errors import Garbage, Misconduct
from paizhuo.p2p.core.log import Log, Shelf
from paizhuo.p2p.core.messages import Body, Entry, Message
from paizhuo.p2p.core.signing import Chartered, Signed, check_signature, table_id
from paizhuo.p2p.core.steps import EndStep, NextStep, Script, Step
from paizhuo.p2p.core.succession import Ending
from paizhuo.p2p.crypto.errors import Invalid
from paizhuo.p2p.crypto.hashing import h
from paizhuo.p2p.status import Conviction, StepInfo


class Receipt(Enum):
    NEW = auto()
    """Signed and not seen before: pass it on."""
    REPEAT = auto()
    STRAY = auto()
    """From another table or chain, or too far ahead. It proves nothing, and is dropped."""


class Referee:
    def __init__(
        self,
        chartered: Chartered,
        charter: Charter,
        game: AnyGame,
        shelf: Shelf,
        chronicle: Chronicle,
    ) -> None:
        self.chartered = chartered
        self.charter = charter
        self.game = game
        self.chronicle = chronicle
        self.table = table_id(chartered.payload)
        self.log = Log(self.table, shelf)
        self.scores = tuple(seat.score for seat in charter.seats)
        self.fingerprint: str | None = None
        self.hand = 0
        self.dealer: Dealer | None = None
        self.heard: dict[int, Any] = {}
        """What each message of the current step has established."""
        self.finished = False
        self.conviction: Conviction | None = None
        self.evidence: Sequence[Signed] = ()
        self._endings = deque([Ending(self.table, charter.played, self.scores, None, {})], 2)
        self._vetted: tuple[int, Body, Any] | None = None
        self._script = self._match()
        self.step: Step = next(self._script)
        """The step that is awaited, or the last one once the match is over."""
        self.waiting = tuple(self.step.speakers)
        """Its speakers who have not been heard: none once the match is over."""

    @property
    def over(self) -> bool:
        return self.finished or self.conviction is not None

    @property
    def info(self) -> StepInfo:
        step = self.step
        return StepInfo(step.at.step, step.at.hand, step.kind, tuple(step.speakers), self.waiting)

    @property
    def ending(self) -> Ending:
        return self._endings[-1]

    def succession(self, absent: tuple[int, ...], bots: bool) -> Succession:
        log, ending = self.log, self.ending
        return Succession(
            self.table, log.step, log.head, ending.head, ending.unaudited, absent, bots
        )

    def ending_of(self, after: Succession) -> Ending:
        """The last ending, or the one before while the last still lacks a seed."""
        if self.log.head_before(after.step) != after.reached:
            raise Garbage("a charter follows a step that this log lacks")
        open_to = self._endings if self.ending.unaudited else [self.ending]
        for ending in open_to:
            if ending.head == after.head and not self.over:
                return ending
        raise Garbage("a charter does not follow from this log")

    def message(self, seat: int, body: Body) -> Message:
        return Message(PROTOCOL, self.table, self.log.step, seat, self.log.head, body)

    def vet(self, seat: int, body: Body) -> None:
        """Judge our own body before it is signed, so that a fault of ours convicts nobody."""
        self._vetted = seat, body, self._judge(seat, body)

    def receive(self, entry: Entry) -> Receipt:
        """Take a message in. Raises `Garbage` if its seat did not sign it."""
        signed, message, log = entry.signed, entry.message, self.log
        if message.table != self.table:
            return Receipt.STRAY
        if message.seat >= len(self.charter.seats):
            raise Garbage("a message from no seat")
        earlier = log.find(message.step, message.seat)
        if earlier == signed:
            return Receipt.REPEAT
        key = self.charter.seats[message.seat].key
        check_signature(key, "message", signed.payload, signed.signature)
        if earlier and earlier.payload == signed.payload:
            return Receipt.REPEAT
        if self.conviction:
            return Receipt.STRAY
        if earlier:
            self._convict_of(message, "table.cheat.two-faced", [earlier, signed])
        elif message.step < log.step:
            if message.head != log.head_before(message.step):
                return Receipt.STRAY
            self._convict_of(message, "table.cheat.out-of-turn", [signed])
        elif self.finished or message.step > log.step + limits.EARLY_STEPS:
            return Receipt.STRAY
        else:
            log.hold(entry)
            self._advance()
        return Receipt.NEW

    def _advance(self) -> None:
        while not self.over and (entry := self.log.take()):
            seat = entry.message.seat
            try:
                self.heard[seat] = self._judge(seat, entry.message.body)
                self.waiting = tuple([other for other in self.waiting if other != seat])
                self.chronicle.heard(self.step, seat)
                if not self.waiting:
                    self._next_step()
            except Misconduct as misconduct:
                self._convict(misconduct.params.get("seat", seat), misconduct, [entry.signed])

    def _judge(self, seat: int, body: Body) -> Any:
        if self._vetted and self._vetted[0] == seat and self._vetted[1] is body:
            return self._vetted[2]
        if seat not in self.step.speakers:
            raise Misconduct("table.cheat.out-of-turn", step=self.log.step)
        if body.kind != self.step.kind:
            raise Misconduct("table.cheat.malformed")
        try:
            return self.step.judge(seat, body)
        except Invalid as invalid:
            check = invalid.check
            proof = {"K": "rogue-key", "S": "false-share", "V": "false-shuffle"}.get(check[0])
            if proof:
                raise Misconduct(f"table.cheat.{proof}", check=check) from None
            raise Misconduct("table.cheat.malformed") from None

    def _next_step(self) -> None:
        self.chronicle.completed(self.info)
        self.log.close_step()
        heard, self.heard, self._vetted = self.heard, {}, None
        try:
            self.step = self._script.send(heard)
            self.waiting = tuple(self.step.speakers)
        except StopIteration:
            self.finished = True
            self.chronicle.tell(self.hand, "table.event.finished")
        self.chronicle.follow(self.hand, self.dealer)

    def _convict_of(self, message: Message, code: str, evidence: Sequence[Signed]) -> None:
        self.log.shelf.add(self.log.step, evidence)
        self._convict(message.seat, Misconduct(code, step=message.step), evidence)

    def _convict(self, seat: int, misconduct: Misconduct, evidence: Sequence[Signed]) -> None:
        reason = Event(misconduct.code, misconduct.params)
        plain = tuple(signed.plain() for signed in evidence)
        self.conviction = Conviction(seat, self.charter.runner(seat), self.info, reason, plain)
        self.evidence, self.waiting = evidence, ()
        hand, step = self.hand, self.step.at.step
        self.chronicle.tell(hand, "table.caught", seat=seat, hand=hand, step=step, reason=reason)

    def _here(self) -> Place:
        return Place(self.table, self.hand, self.log.step)

    def _match(self) -> Script[None]:
        charter, terms, tell = self.charter, self.charter.terms, self.chronicle.tell
        seats = tuple(range(terms.seats))
        chance = yield from toss(self._here, seats)
        # Nobody can grind a short fingerprint, since the toss comes after the charter.
        digits = f"{int.from_bytes(h('fingerprint', self.table, chance)) % 10**12:012}"
        self.fingerprint = f"{digits[:4]}-{digits[4:8]}-{digits[8:]}"
        tell(0, "table.event.started", fingerprint=self.fingerprint)
        carry = None
        for hand in range(charter.played + 1, terms.hands + 1):
            if terms.seats not in self.game.seats:
                break
            if hand > 1 or charter.after:
                answers = yield NextStep(self._here(), seats)
                if stopping := [seat for seat in seats if not answers[seat]]:
                    people = sorted({charter.runner(seat) for seat in stopping})
                    tell(self.hand, "table.event.stopped", seats=people)
                    break
            self.hand = hand
            start = partial(self.game.hand, terms.seats, terms.rules, carry)
            self.dealer = dealer = Dealer(self.game, start, self._here)
            self.chronicle.begin(hand, terms.hands)
            reveal = yield from dealer.script()
            ending = Ending(self.log.head, hand, self.scores, dealer, self.heard)
            self._endings.append(ending)
            yield reveal
            self.scores = ending.scores(())
            self.chronicle.scored(ending, ())
            carry = dealer.hand.carry()
        yield EndStep(self._here(), seats, self.scores)
