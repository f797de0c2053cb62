"""Accounts that a live table and a record share: events, terms, scores, a review, the end."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from paizhuo.engine import Event, Outcome, View
from paizhuo.engine.coach import Mistake
from paizhuo.engine.game import AnyGame
from paizhuo.p2p.core.charter import Terms
from paizhuo.p2p.status import Player, Standing
from paizhuo.widgets.terminal.drawing import Drawing
from paizhuo.widgets.terminal.ink import BAD, GOOD, QUIET, WARN, Ink, signed
from paizhuo.widgets.terminal.layout import Flow, grid, heading, join
from paizhuo.widgets.words import printable

_STYLES = {
    "table.event.shuffled": GOOD,
    "table.event.audited": GOOD,
    "table.event.unaudited": WARN,
    "table.event.void": WARN,
    "table.event.bot-failed": WARN,
    "four-colours.event.dead": QUIET,
    "five-elements.event.alarm": WARN,
}


def event_line(ink: Ink, event: Event) -> RenderableType:
    if event.code == "table.event.hand":
        return heading(ink.tell(event, "bold"))
    return ink.tell(event, _STYLES.get(event.code, ""))


def game_title(ink: Ink, game: str) -> Text:
    with suppress(OSError):
        return ink(f"{game}.title", "bold")
    return Text(printable(game), "bold")


def terms_text(ink: Ink, game: AnyGame, terms: Terms) -> Iterator[RenderableType]:
    """The terms, with each house rule that is not at its default."""
    yield Flow.of(
        [
            ink("terminal.terms.seats", count=terms.seats),
            ink("terminal.terms.hands", count=terms.hands),
            ink(
                "terminal.terms.timer" if terms.timer else "terminal.terms.no-timer",
                timer=terms.timer,
            ),
            ink("terminal.terms.hints" if terms.hints else "terminal.terms.no-hints"),
        ],
        gap=3,
    )
    usual = game.settings()
    for rule in game.house_rules:
        if (value := terms.rules[rule.name]) != usual[rule.name]:
            key = f"{game.name}.house.{rule.name}"
            choice = value if isinstance(rule.choices, range) else Event(f"{key}.{value}")
            yield ink("terminal.terms.rule", WARN, rule=Event(key), choice=choice)
    if terms.rules == usual:
        yield ink("terminal.terms.usual")


def player_name(ink: Ink, player: Player, *, mine: bool = False) -> Text:
    name = Text.assemble((printable(player.name), "bold"))
    if player.bot is None:
        return join([name, ink("terminal.seat.you", QUIET) if mine else ""])
    level = player.bot
    with suppress(KeyError):
        level = ink.words(f"engine.bot.{level}")
    return join([name, ink("terminal.seat.bot", QUIET, level=level)])


def hand_score(
    ink: Ink, drawing: Drawing[Any], hand: int, outcome: Outcome, view: View[Any] | None
) -> Iterator[RenderableType]:
    """Each seat's points and, given the hand's last view, what they were for."""
    yield ink("terminal.result.title", "bold", hand=hand)
    if view:
        yield from drawing.ending(ink, view)
    table = grid("left", "right", "left")
    for seat, (points, cards) in enumerate(zip(outcome.scores, outcome.cards, strict=True)):
        if cards is None:
            detail = ink("terminal.result.unaudited", WARN)
        elif seat == outcome.winner:
            detail = ink("terminal.result.winner", GOOD)
        else:
            detail = drawing.left(ink, view, cards) if view else Text()
        table.add_row(Text(ink.words.name(seat), "bold"), signed(points), detail)
    yield table


def review_text(
    ink: Ink, drawing: Drawing[Any], mistakes: Sequence[Mistake[Any, Any]]
) -> Iterator[RenderableType]:
    if not mistakes:
        yield ink("terminal.review.none", GOOD)
    for number, mistake in enumerate(mistakes, 1):
        view = mistake.view
        yield ink("terminal.review.title", "bold", number=number, cost=mistake.cost)
        if situation := drawing.situation(view):
            yield ink.tell(situation)
        yield from drawing.hand(ink, view)
        for key, style, advice in (("played", "", mistake.played), ("best", GOOD, mistake.best)):
            label = drawing.label(view, advice.move)
            yield ink(f"terminal.review.{key}", style, move=label, reason=advice.reason)


def final_account(ink: Ink, standing: Standing) -> Iterator[RenderableType]:
    """Who cheated, if anyone did, then the ranking and the fingerprint."""
    ink, caught = ink.naming(standing.names), standing.conviction
    if caught:
        step = caught.step
        yield ink("terminal.caught.who", BAD, seat=caught.seat)
        yield ink("terminal.caught.what", hand=step.hand, step=step.kind, reason=caught.reason)
        if caught.runner != caught.seat:
            yield ink("terminal.caught.runner", seat=caught.seat, runner=caught.runner)
        yield ink("terminal.caught.next")
    table = grid("right", "left", "right", "left")
    place, above = 0, None
    for rank, player in enumerate(standing.ranking, 1):
        cheated = caught is not None and player.runner == caught.runner
        if (player.score, cheated) != above:
            place, above = rank, (player.score, cheated)
        mark = ink("terminal.caught.mark", BAD) if cheated else ""
        table.add_row(f"{place}.", player_name(ink, player), signed(player.score), mark)
    yield ink("terminal.end.scores", "bold", count=len(standing.results))
    yield table
    for handover in standing.handovers:
        for name, score in handover.absent:
            yield ink("terminal.end.absent", name=name, score=score, signers=handover.signers)
        if handover.void:
            yield ink("terminal.end.void", hand=handover.void)
    if standing.fingerprint:
        yield ink("terminal.fingerprint", fingerprint=standing.fingerprint)
