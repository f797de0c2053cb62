"""The dealer that one program trusts: for lessons, tournaments and search."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from random import Random
from typing import Any, Generic, Self

from paizhuo.engine.errors import Problem
from paizhuo.engine.game import Bot, Game
from paizhuo.engine.hand import Hand, Known, M, Outcome, V
from paizhuo.engine.history import History, Playthrough, shown
from paizhuo.engine.requests import (
    Choose,
    Deal,
    Declare,
    Face,
    Open,
    Request,
    Sealed,
    Shuffle,
    Slot,
    Toss,
)


class LocalDealer(Generic[M, V]):
    """One hand, with chance drawn from `rng` wherever a script does not fix it.

    `faces` fixes slots: those that the hand starts with, and those of piles still to be shuffled
    (the first pile's top card is slot 0). `tosses` are the first tosses' results.
    """

    def __init__(
        self,
        start: Callable[[], Hand[M, V]],
        rng: Random,
        faces: Known | None = None,
        tosses: Iterable[Sequence[int]] = (),
        past: Sequence[Any] = (),
    ) -> None:
        self._run = Playthrough(start)
        self.hand = self._run.hand
        self._rng = rng
        self._faces: dict[Slot, Face] = {**self.hand.public, **(faces or {})}
        self._tosses = iter(tosses)
        self._known = [{slot: self._faces[slot] for slot in held} for held in self.hand.held]
        self._sealed: dict[int, M | None] = {}
        """While seats move at once, the move of each that has made it."""
        self._hands: list[tuple[Sequence[Slot], list[Face]]] = [((), [])] * self.hand.seats
        """Each seat's slots and their faces, as they were when it last had to move."""
        self._moves: dict[int, Sequence[M]] = {}
        """The legal moves of the seats that must move now."""
        self.waiting: tuple[int, ...] = ()
        """The seats that must move now."""
        for answer in past:
            self._serve_secrets()
            self._run.answer(answer)
        self._serve()

    @classmethod
    def deal(
        cls,
        game: Game[M, V],
        seats: int = 4,
        *,
        seed: int | str,
        rules: Mapping[str, object] | None = None,
        after: "LocalDealer[M, V] | None" = None,
    ) -> Self:
        """Deal the first hand of a match, or the one `after` another."""
        game.check_seats(seats)
        carry = after.hand.carry() if after else None
        return cls(partial(game.hand, seats, game.settings(rules), carry), Random(seed))

    @classmethod
    def rewind(cls, history: History[M, V], index: int, rng: Random) -> Self:
        """Take a hand up again at a `Moment.index`. Cards that never came out are drawn anew."""
        dealer = cls(history.start, rng, history.faces, past=history.answers[:index])
        # Play may now take another course, with other piles.
        count = dealer.hand.slot_count
        dealer._faces = {slot: face for slot, face in dealer._faces.items() if slot < count}
        return dealer

    @property
    def routine(self) -> bool:
        """Whether a waiting seat with one legal move need not be asked for it."""
        request = self._run.request
        return request.routine if type(request) is Choose else True

    @property
    def outcome(self) -> Outcome | None:
        return self.hand.outcome

    @property
    def history(self) -> History[M, V]:
        return History(self._run.start, tuple(self._run.answers), dict(self._faces), self.outcome)

    def cards(self, seat: int) -> list[Face]:
        return self.hand.faces(self.hand.held[seat], self._faces)

    def moves(self, seat: int) -> Sequence[M]:
        return self._moves.get(seat, ())

    def view(self, seat: int | None) -> V:
        if seat is None:
            return self.hand.view(None, {})
        return self.hand.view(seat, self._known[seat], self._moves.get(seat, ()))

    def act(self, seat: int, move: M) -> None:
        """Make a move, or raise and change nothing."""
        if seat not in self.waiting:
            raise Problem("engine.not-your-turn")
        slots = self.hand.pick(seat, move, self._hands[seat][1])
        del self._moves[seat]
        if self._sealed:
            self._sealed[seat] = move
            self._unseal()
        else:
            self._run.answer((move, slots))
            self._serve()

    def skip_routine(self) -> None:
        """Make the moves that a table makes unasked, until a seat has something to decide."""
        while self.waiting:
            if self._sealed:
                for seat in self.waiting:
                    if len(self._moves[seat]) == 1:
                        (self._sealed[seat],) = self._moves.pop(seat)
                if not self._unseal():
                    return
            elif self.routine and len(moves := self._moves[self.waiting[0]]) == 1:
                self.act(self.waiting[0], moves[0])
            else:
                return

    def play(self, bots: Sequence[Bot], rng: Random) -> Outcome:
        """Let one bot a seat play the hand out."""
        while self.hand.outcome is None:
            seat = self.waiting[0]
            self.act(seat, bots[seat](self.view(seat), rng))
        return self.hand.outcome

    def _unseal(self) -> bool:
        """Hand in the sealed moves, unless one is missing."""
        if self._moves:
            self.waiting = tuple(self._moves)
            return False
        moves, self._sealed = self._sealed, {}
        self._run.answer(moves)
        self._serve()
        return True

    def _serve(self) -> None:
        """Answer requests until one needs a move or the hand ends."""
        run, hand = self._run, self.hand
        # `isinstance` is slow on a Struct, and this is the inner loop of every tournament.
        while type(request := run.request) is not Choose:
            if type(request) is Deal:
                self._show(request.slots.items())
                run.answer(None)
            elif type(request) is Sealed:
                self._sealed = dict.fromkeys(request.seats)
                self._ask(request.seats)
                return
            elif request is None:
                self.waiting = ()
                hand.outcome = hand.score([tuple(self.cards(seat)) for seat in range(hand.seats)])
                return
            elif type(request) is Open:
                run.answer([self._faces[slot] for slot in request.slots])
            else:
                self._serve_secrets()
                run.answer(self._answer(request))
        self._ask((request.seat,))

    def _ask(self, seats: tuple[int, ...]) -> None:
        self.waiting, hand = seats, self.hand
        for seat in seats:
            slots, cards = self._hands[seat]
            if slots is not (held := hand.held[seat]):
                self._hands[seat] = _, cards = held, hand.faces(held, self._faces)
            self._moves[seat] = hand.moves(seat, cards)

    def _answer(self, request: Request) -> Any:
        if type(request) is Declare:
            cards = self.hand.faces(request.slots, self._faces)
            return self.hand.fact(request.seat, request.question, cards)
        if type(request) is Toss:
            return next(self._tosses, None) or list(map(self._rng.randrange, request.bounds))
        return None

    def _serve_secrets(self) -> None:
        """Do the part of a request that leaves no trace in its answer."""
        request = self._run.request
        if type(request) is Shuffle:
            self._shuffle(request)
        else:
            self._show(shown(request))

    def _show(self, showings: Iterable[tuple[int, Sequence[Slot]]]) -> None:
        faces = self._faces
        for seat, slots in showings:
            known = self._known[seat]
            for slot in slots:
                known[slot] = faces.get(slot) or self.hand.public[slot]

    def _shuffle(self, pile: Shuffle) -> None:
        slots, rest = pile.slots, list(pile.faces)
        if not self._faces.keys().isdisjoint(slots):
            fixed = Counter(self._faces[slot] for slot in slots if slot in self._faces)
            if surplus := fixed - Counter(rest):
                raise ValueError(f"the script needs cards that the pile lacks: {dict(surplus)}")
            rest = list((Counter(rest) - fixed).elements())
            slots = [slot for slot in slots if slot not in self._faces]
        self._rng.shuffle(rest)
        self._faces.update(zip(slots, rest, strict=True))
