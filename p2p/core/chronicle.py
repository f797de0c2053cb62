"""What has happened in a match, kept for telling. Nothing here is judged or signed."""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeAlias

from paizhuo.engine import Event
from paizhuo.engine.history import History
from paizhuo.p2p.core.dealer import Dealer
from paizhuo.p2p.core.steps import Step
from paizhuo.p2p.core.succession import Ending
from paizhuo.p2p.status import HandResult, Proofs, StepInfo, Told

OnHand: TypeAlias = Callable[[int, tuple[str, ...], History[Any, Any]], None]


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    """The names, with a seat's number after any that is shared."""
    names = list(names)
    counts = Counter(names)
    return tuple(f"{name} #{i}" if counts[name] > 1 else name for i, name in enumerate(names, 1))


class Chronicle:
    def __init__(self, on_hand: OnHand | None = None) -> None:
        self.names: tuple[str, ...] = ()
        self.events: deque[Told] = deque(maxlen=1000)
        self.steps: deque[StepInfo] = deque(maxlen=200)
        self.results: list[HandResult] = []
        self.history: History[Any, Any] | None = None
        self.proofs = Proofs()
        self.on_view: Dealer | None = None
        """The latest hand whose cards have been dealt."""
        self._on_hand = on_hand
        self._told = 0

    def seat(self, names: Iterable[str]) -> None:
        """Start on a new charter, whose seats may be numbered anew."""
        self.names = distinct(names)
        self.steps.clear()
        self.history, self.on_view, self.proofs = None, None, Proofs()

    def tell(self, hand: int, code: str, /, **params: Any) -> None:
        serial = self.events[-1].serial + 1 if self.events else 0
        self.events.append(Told(serial, hand, Event(code, params), self.names))

    def begin(self, hand: int, hands: int) -> None:
        self.proofs, self._told = Proofs(), 0
        self.tell(hand, "table.event.hand", hand=hand, hands=hands)

    def follow(self, hand: int, dealer: Dealer | None) -> None:
        """Pass on what the game has told since the last call."""
        if dealer is None:
            return
        for event in dealer.hand.events[self._told :]:
            self.tell(hand, event.code, **event.params)
            if event.code == "engine.dealt":
                self.on_view = dealer
        self._told = len(dealer.hand.events)

    def heard(self, step: Step, seat: int) -> None:
        proofs = self.proofs
        match step.kind:
            case "commit":
                self.proofs = replace(proofs, commits=(*proofs.commits, seat))
            case "key":
                self.proofs = replace(proofs, keys=(*proofs.keys, seat))
            case "shuffle":
                self.proofs = replace(proofs, shuffles=tuple(range(seat + 1)))
                if seat == len(self.names) - 1:
                    self.tell(step.at.hand, "table.event.shuffled", count=seat + 1)
            case "shares":
                self.proofs = replace(proofs, shares=proofs.shares + 1)
            case "reveal":
                self.proofs = replace(proofs, audits=(*proofs.audits, seat))

    def completed(self, step: StepInfo) -> None:
        self.steps.append(step)

    def scored(self, ending: Ending, unaudited: tuple[int, ...]) -> None:
        """Finish a hand. A succession may score the last one again, without some seeds."""
        dealer, hand = ending.dealer, ending.hand
        if dealer is None or dealer.hand.outcome == ending.outcome(unaudited):
            return
        audits = ending.without(unaudited)
        outcome = dealer.hand.finish(dealer.revealed(audits))
        self.results = [result for result in self.results if result.hand < hand]
        self.results.append(HandResult(hand, self.names, outcome))
        self.history = dealer.history(audits)
        if unaudited:
            self.tell(hand, "table.event.unaudited", seats=unaudited)
        else:
            self.tell(hand, "table.event.audited", hand=hand)
        if self._on_hand:
            self._on_hand(hand, self.names, self.history)

    def abandoned(self, hand: int, dealer: Dealer | None) -> bool:
        """Note a hand that will never be scored, and say whether there was one."""
        if dealer is None or dealer.hand.outcome is not None:
            return False
        if self._on_hand:
            self._on_hand(hand, self.names, dealer.history({}))
        return True
