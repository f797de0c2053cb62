"""Five Elements Poker in the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from paizhuo.engine import Event
from paizhuo.engine.five_elements import VALUES, Move, View
from paizhuo.engine.five_elements.cards import in_order
from paizhuo.engine.five_elements.positions import Answers
from paizhuo.widgets.terminal.drawing import Drawing
from paizhuo.widgets.terminal.ink import BAD, KEY, QUIET, WARN, Ink
from paizhuo.widgets.terminal.layout import Flow, join, numbered, pad


def _chip(ink: Ink, card: str, copies: int = 1) -> Text:
    glyph, name = (ink.words(f"five-elements.{kind}.{card}") for kind in ("glyph", "card"))
    label = glyph if ink.chinese else f"{glyph} {name}"
    return ink.chip(card, label + f" ×{copies}" * (copies > 1))


class FiveElements(Drawing[View]):
    examples = ("earth", "wood+wood", "wild:fire", "metal!", "draw", "challenge")
    rules = Event("terminal.elements.rules", {"more": Drawing.rules})

    def label(self, view: View, move: Move) -> Event:
        return view.label(move)

    def warning(self, view: View, move: Move) -> Event | None:
        if move not in view.moves and move.with_alarm() in view.moves:
            return Event("terminal.elements.no-alarm", {"move": str(move.with_alarm())})
        return None

    def moves(self, ink: Ink, view: View) -> Iterator[RenderableType]:
        items, reasons = [], []
        for number, move in enumerate(view.moves, 1):
            label = ink.tell(view.label(move))
            if reason := view.bluff(move):
                label = join([label, ink("terminal.elements.bluff", WARN)])
                reasons.append(reason)
            items.append(numbered(number, label))
        width = max(item.cell_len for item in items[:-1] or items)
        yield Flow.of((pad(item, max(width, item.cell_len)) for item in items), gap=2)
        if reasons:
            yield ink.tell(reasons[0])

    def cards(self, ink: Ink, cards: Sequence[str]) -> list[Text]:
        return [_chip(ink, card, copies) for card, copies in Counter(in_order(cards)).items()]

    def order(self, view: View) -> Sequence[int]:
        return view.order

    def seat(self, ink: Ink, view: View, seat: int) -> Text:
        alarm = len(view.hands[seat]) == 1 and not view.outcome
        return join(
            [super().seat(ink, view, seat), ink("terminal.elements.alarm", BAD) if alarm else ""]
        )

    def centre(self, ink: Ink, view: View, *, whole: bool = False) -> Iterator[RenderableType]:
        if view.top is None:
            return
        yield Flow.of(
            [
                join([ink("terminal.elements.top"), *self.cards(ink, view.top.cards)]),
                ink("terminal.elements.pot", WARN if view.pot else "", pot=view.pot),
                ink("terminal.stock", stock=view.stock),
                ink("terminal.elements.down" if view.clockwise else "terminal.elements.up"),
            ],
            gap=3,
        )
        if whole:
            yield Flow.of([ink("terminal.elements.discards"), *self.cards(ink, view.discards)])
            yield ink("terminal.elements.cycles", QUIET)

    def situation(self, view: View) -> Event | None:
        return view.situation

    def secrets(self, ink: Ink, before: View | None, view: View) -> Iterator[RenderableType]:
        verdict = view.verdict
        if view.seat is None:
            return
        is_new = before is None or before.verdict != verdict
        if verdict and verdict.cards and verdict.challenger == view.seat and is_new:
            title = ink("terminal.elements.shown", WARN, seat=verdict.accused)
            yield Flow.of([title, *self.cards(ink, verdict.cards)])
        if before and before.cards:
            held = zip(view.slots[view.seat], view.hands[view.seat], strict=True)
            if drawn := [c for slot, c in held if c and slot not in before.slots[view.seat]]:
                yield Flow.of([ink("terminal.elements.drawn"), *self.cards(ink, drawn)])

    def left(self, ink: Ink, view: View, cards: Sequence[str]) -> Text:
        if view.outcome and view.outcome.winner is None:
            return super().left(ink, view, cards)
        items = (
            ink("terminal.elements.worth", card=card, points=copies * VALUES[card], copies=copies)
            for card, copies in Counter(in_order(cards)).items()
        )
        return join(items, ink.words("engine.separator"))


def answer_list(ink: Ink, found: Answers) -> Iterator[RenderableType]:
    """What is faced, and each play that is open, in notation and in words."""
    yield ink.tell(found.situation)
    yield ink("terminal.elements.pot", pot=found.pot)
    width = max((len(str(answer.play)) for answer in found.plays), default=0)
    for answer in found.plays:
        mark = ink("terminal.elements.bluff", WARN) if answer.bluff else ""
        yield join([Text(f"  {answer.play!s:{width}} ", KEY), ink.tell(answer.label), mark])
    for reason in [answer.reason for answer in found.plays if answer.reason][:1]:
        yield ink.tell(reason)
    if not found.plays:
        yield ink("terminal.elements.no-plays")
