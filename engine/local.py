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
from paizhuo.engine.requests import Choose, Declare, Face, Open, Sealed, Shuffle, Slot, Toss, movers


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
        self._sealed: dict[int, M] = {}
        self.waiting: tuple[int, ...] = ()
        """The seats that must move now."""
        for answer in past:
            self._serve_secrets()
            self._run.answer(answer)
        if past:
            # Play may now take another course, with other piles.
            count = self.hand.slot_count
            self._faces = {slot: face for slot, face in self._faces.items() if slot < count}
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
        return cls(history.start, rng, history.faces, past=history.answers[:index])

    @property
    def routine(self) -> bool:
        """Whether a waiting seat with one legal move need not be asked for it."""
        request = self._run.request
        return request.routine if isinstance(request, Choose) else True

    @property
    def outcome(self) -> Outcome | None:
        return self.hand.outcome

    @property
    def history(self) -> History[M, V]:
        revealed = self.outcome.cards if self.outcome else None
        return History(self._run.start, tuple(self._run.answers), dict(self._faces), revealed)

    def cards(self, seat: int) -> list[Face]:
        return self.hand.faces(self.hand.held[seat], self._faces)

    def moves(self, seat: int) -> Sequence[M]:
        return self.hand.moves(seat, self.cards(seat)) if seat in self.waiting else ()

    def view(self, seat: int | None) -> V:
        if seat is None:
            return self.hand.view(None, {})
        return self.hand.view(seat, self._known[seat], self.moves(seat))

    def act(self, seat: int, move: M) -> None:
        """Make a move, or raise and change nothing."""
        if seat not in self.waiting:
            raise Problem("engine.not-your-turn")
        slots = self.hand.lay(seat, move, self._faces)
        request = self._run.request
        if isinstance(request, Sealed):
            self._sealed[seat] = move
            self.waiting = tuple(other for other in self.waiting if other != seat)
            if self.waiting:
                return
            moves, self._sealed = self._sealed, {}
            self._run.answer({seat: moves[seat] for seat in request.seats})
        else:
            self._run.answer((move, slots))
        self._serve()

    def play(self, bots: Sequence[Bot], rng: Random) -> Outcome:
        """Let one bot a seat play the hand out."""
        while self.hand.outcome is None:
            seat = self.waiting[0]
            self.act(seat, bots[seat](self.view(seat), rng))
        return self.hand.outcome

    def _serve(self) -> None:
        """Answer requests until one needs a move or the hand ends."""
        while not (waiting := movers(request := self._run.request)):
            if request is None:
                self.hand.finish([tuple(self.cards(seat)) for seat in range(self.hand.seats)])
                break
            self._serve_secrets()
            answer: Any = None
            if isinstance(request, Open):
                answer = [self._faces[slot] for slot in request.slots]
            elif isinstance(request, Toss):
                answer = next(self._tosses, None) or list(map(self._rng.randrange, request.bounds))
            elif isinstance(request, Declare):
                cards = self.hand.faces(request.slots, self._faces)
                answer = self.hand.fact(request.seat, request.question, cards)
            self._run.answer(answer)
        self.waiting = waiting

    def _serve_secrets(self) -> None:
        """Do the part of a request that leaves no trace in its answer."""
        request = self._run.request
        if isinstance(request, Shuffle):
            self._shuffle(request)
        for seat, slots in shown(request):
            known = self._known[seat]
            for slot in slots:
                known[slot] = self._faces.get(slot) or self.hand.public[slot]

    def _shuffle(self, pile: Shuffle) -> None:
        fixed = Counter(self._faces[slot] for slot in pile.slots if slot in self._faces)
        faces = Counter(pile.faces)
        if surplus := fixed - faces:
            raise ValueError(f"the script needs cards that the pile lacks: {dict(surplus)}")
        rest = list((faces - fixed).elements())
        self._rng.shuffle(rest)
        self._faces.update(zip([s for s in pile.slots if s not in self._faces], rest, strict=True))
