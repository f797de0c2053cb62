"""Four Colour Cards in the terminal. Each card has its letters, in case there is no colour."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from paizhuo.engine import Event, NotationError
from paizhuo.engine.four_colours import FourColoursView, Meld, Move, Wait
from paizhuo.engine.four_colours.cards import in_order
from paizhuo.engine.four_colours.melds import write
from paizhuo.engine.four_colours.notation import read_card
from paizhuo.widgets.games.console.layout import Flow, grid, join, numbered
from paizhuo.widgets.games.console.renderer import TextRenderer
from paizhuo.widgets.games.console.styler import BAD, GOOD, QUIET, Styler, colour_of

_LATEST_DEAD = 7
_WAITS_SHOWN = 4


def _glyph(styler: Styler, card: str) -> Text:
    return Text.assemble(
        (styler.words(f"four-colours.glyph.{card}"), colour_of("four-colours", card).chip)
    )


def _group(styler: Styler, cards: Sequence[str]) -> Text:
    """Cards on one line: their characters, then their notation."""
    return Text.assemble(*(_glyph(styler, card) for card in cards), write(tuple(cards)))


def _block(styler: Styler, cards: Sequence[str], caption: Text) -> list[Text]:
    """Cards standing in a hand: characters over notation, over a caption."""
    letters = (Text(card, colour_of("four-colours", card).chip) for card in cards)
    return [join(_glyph(styler, card) for card in cards), join(letters), caption]


def _waits(styler: Styler, waits: Sequence[Wait]) -> list[Text]:
    best = sorted(waits, key=lambda wait: -wait.live)
    items = [
        join([_group(styler, [w.card]), styler("four-colours.terminal.wait", hu=w.hu, live=w.live)])
        for w in best[:_WAITS_SHOWN]
    ]
    if more := len(best) - len(items):
        items.append(styler("four-colours.terminal.more", more=more))
    return [styler("four-colours.terminal.waits", GOOD), *items]


def meld_table(styler: Styler, melds: Sequence[Meld], loose: Sequence[str] = ()) -> Table:
    """A hand's melds, each with its name and hu."""
    table = grid("left", "left", "right")
    for meld in melds:
        hu = styler("four-colours.terminal.hu", "" if meld.hu else QUIET, hu=meld.hu)
        table.add_row(_group(styler, meld.cards), styler.tell(meld.name), hu)
    for card in loose:
        table.add_row(_group(styler, [card]), styler("four-colours.terminal.loose", BAD))
    return table


class FourColoursText(TextRenderer[FourColoursView]):
    """Writes the card on offer, a hand sorted into melds, and what each discard waits for."""

    examples = ("rR", "pass", "chow", "pong", "kong", "win")
    rules = Event("four-colours.terminal.rules", {"more": TextRenderer.rules})

    def read(self, view: FourColoursView, text: str) -> Move:
        """A card alone is a discard."""
        with suppress(NotationError):
            return Move("discard", (read_card(text),))
        move: Move = self.game.move(text)
        # Laying a win names every card, which nobody would type.
        same = [legal for legal in view.moves if legal.kind == move.kind == "win"]
        return same[0] if same and not move.cards else move

    def label(self, view: FourColoursView, move: Move) -> Event:
        return view.label(move)

    def warning(self, view: FourColoursView, move: Move) -> Event | None:
        return view.warning(move) if move in view.moves else None

    def moves(self, styler: Styler, view: FourColoursView) -> Iterator[RenderableType]:
        plain, waiting = [], []
        for number, move in enumerate(view.moves, 1):
            foul = styler("four-colours.terminal.foul", BAD) if view.warning(move) else ""
            if move.kind != "discard":
                yield numbered(number, join([styler.tell(view.label(move)), foul]))
                continue
            item = numbered(number, join([_group(styler, move.cards), foul]))
            if not foul and (waits := view.waits(move.cards[0])):
                waiting.append(Flow.of([item, *_waits(styler, waits)], gap=2))
            else:
                plain.append(item)
        yield from waiting
        yield Flow.of(plain, gap=2)

    def cards(self, styler: Styler, cards: Sequence[str]) -> list[Text]:
        ordered = in_order(cards)
        colours = dict.fromkeys(card[0] for card in ordered)
        return [_group(styler, [card for card in ordered if card[0] == each]) for each in colours]

    def seat(self, styler: Styler, view: FourColoursView, seat: int) -> Text:
        melds = view.melds[seat]
        laid = styler("four-colours.terminal.hu", hu=view.table_hu(seat)) if melds else ""
        groups = (_group(styler, meld.cards) for meld in melds)
        return join([super().seat(styler, view, seat), laid, *groups], "  ")

    def centre(
        self, styler: Styler, view: FourColoursView, *, whole: bool = False
    ) -> Iterator[RenderableType]:
        items = [styler("terminal.stock", stock=view.stock)]
        if view.offer:
            items.insert(
                0, join([styler("four-colours.terminal.offer"), _group(styler, [view.offer.card])])
            )
        if view.dead and whole:
            items += [styler("four-colours.terminal.dead"), *self.cards(styler, view.dead)]
        elif view.dead:
            latest = (_group(styler, [card]) for card in view.dead[-_LATEST_DEAD:])
            earlier = "…" * (len(view.dead) > _LATEST_DEAD)
            items.append(join([styler("four-colours.terminal.dead"), earlier, *latest]))
        yield Flow.of(items, gap=3)

    def situation(self, view: FourColoursView) -> Event | None:
        return view.prompt()

    def hand(self, styler: Styler, view: FourColoursView) -> Iterator[RenderableType]:
        split = view.sorted_hand()
        title = styler("four-colours.terminal.hand", hu=split.hu)
        waits = view.waits()
        yield Flow.of([title, *(_waits(styler, waits) if waits else ())], gap=2)
        blocks = [
            _block(styler, meld.cards, styler("four-colours.terminal.meld-hu", QUIET, hu=meld.hu))
            for meld in split.melds
        ]
        if split.loose:
            blocks.append(_block(styler, split.loose, styler("four-colours.terminal.loose", QUIET)))
        yield Flow(blocks, gap=3)

    def ending(self, styler: Styler, view: FourColoursView) -> Iterator[RenderableType]:
        if view.ending and (hand := view.ending.hand):
            table = meld_table(styler, hand.melds)
            total = styler("four-colours.terminal.hu", "bold", hu=hand.hu)
            table.add_row("", styler("four-colours.terminal.total", "bold"), total)
            yield table


RENDERER = FourColoursText
