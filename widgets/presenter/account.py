"""How a match ended and how far to trust it, alike for an end screen and for `verify`."""

from collections.abc import Iterator, Mapping

from paizhuo.engine import Event
from paizhuo.p2p.status import Handover, HandResult, Standing, Verdict
from paizhuo.widgets.presenter.notices import Notice, Tone
from paizhuo.widgets.presenter.scores import score_sheet

_TONES: Mapping[Verdict, Tone] = {
    "sound": "good",
    "partial": "warning",
    "unfinished": "warning",
    "misconduct": "bad",
    "altered": "bad",
}


def headline(standing: Standing) -> Event:
    if standing.conviction:
        return Event("presenter.headline.caught", {"seat": standing.cheater})
    if standing.step is not None or not standing.players or standing.verdict == "unfinished":
        return Event("presenter.headline.unfinished")
    first = [row for row in score_sheet(standing).rows if row.place == 1]
    winners = [
        Event(
            "presenter.headline.helped" if row.by_stand_in else "presenter.headline.name",
            {"seat": row.player.seat, "count": row.by_stand_in},
        )
        for row in first
    ]
    if len(first) > 1:
        return Event("presenter.headline.tied", {"who": winners})
    key = "presenter.headline.seat-won" if first[0].by_stand_in else "presenter.headline.won"
    return Event(key, {"who": winners})


def verdict(standing: Standing, problem: Event | None = None) -> list[Notice]:
    """What `verify` concludes. `problem` is what is wrong with an altered record."""
    name = standing.verdict
    endless = name == "partial" and standing.step is not None
    key = "presenter.verdict.partial-unfinished" if endless else f"presenter.verdict.{name}"
    found = [Notice(Event(key), _TONES[name])]
    if problem:
        return [*found, Notice(problem, "bad")]
    if standing.not_vouching:
        people = {"vouching": standing.vouching, "others": standing.not_vouching}
        agreed = "presenter.verdict.agreed" if standing.agreed else "presenter.verdict.none-agreed"
        found.append(Notice(Event("presenter.verdict.vouching", people)))
        found.append(Notice(Event(agreed, {"hand": standing.agreed})))
    return found


def account(standing: Standing) -> list[Notice]:
    """Who cheated, who went on without whom, whose seed never came, and who ended the match."""
    found = list(_conviction(standing))
    for handover in standing.handovers:
        found += _handover(handover)
    for result in standing.results:
        found += hand_notes(standing, result)
    for player in standing.everyone:
        if player.resigned or player.stopping:
            key = "presenter.ended.resigned" if player.resigned else "presenter.ended.stopping"
            found.append(Notice(Event(key, {"name": player.name})))
    return found


def hand_notes(standing: Standing, result: HandResult) -> list[Notice]:
    """Who was not audited in a hand, and what came of it."""
    settled_by = [each for each in standing.handovers if each.played == result.hand]
    found = []
    for seat in result.unaudited:
        name = result.names[seat]
        if any(("seed", name) in handover.ignored for handover in settled_by):
            key = "presenter.seed.ignored"
        elif seat == result.unpaid:
            key = "presenter.seed.unpaid"
        elif seat == result.outcome.winner and standing.names.index(name) in standing.ranked_last:
            key = "presenter.seed.overpaid"
        else:
            key = "presenter.seed.withheld"
        facts = {"name": name, "hand": result.hand}
        found.append(Notice(Event(key, facts), "warning"))
    return found


def _conviction(standing: Standing) -> Iterator[Notice]:
    caught = standing.conviction
    if caught is None:
        return
    step = caught.step
    where = {"seat": standing.cheater, "hand": step.hand, "step": step.number, "kind": step.kind}
    key = "presenter.caught.what" if step.hand else "presenter.caught.early"
    yield Notice(Event(key, where | {"reason": caught.reason}), "bad")
    if caught.seat != standing.cheater:
        signed = {"seat": standing.cheater, "bot": caught.seat}
        yield Notice(Event("presenter.caught.signed-for", signed))
    yield Notice(Event("presenter.caught.after"))


def _handover(handover: Handover) -> Iterator[Notice]:
    absent = [name for name, _ in handover.absent]
    facts = {"signers": handover.signers, "absent": absent, "hand": handover.void}
    if absent:
        key = "presenter.handover.bots" if handover.bots else "presenter.handover.without"
        yield Notice(Event(key, facts))
    if handover.void is not None:
        paid = [
            Event("presenter.handover.points", {"name": name, "points": points})
            for name, points in handover.forfeits
            if points
        ]
        how = "forfeit" if paid else "waived" if handover.waived else "void"
        yield Notice(Event(f"presenter.handover.{how}", facts | {"paid": paid}))
    for name in handover.back:
        yield Notice(Event("presenter.handover.back", {"name": name}))
    for what, name in handover.ignored:
        yield Notice(Event(f"presenter.ignored.{what}", facts | {"name": name}), "bad")
