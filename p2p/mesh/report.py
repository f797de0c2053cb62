"""A peer's state, as the snapshot that front ends read."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from paizhuo.p2p.core.chronicle import distinct
from paizhuo.p2p.mesh.code import spell
from paizhuo.p2p.mesh.peer import Peer
from paizhuo.p2p.mesh.sitting import Sitting
from paizhuo.p2p.status import Phase, Player, Presence, Status


def status_of(peer: Peer, epoch: float = 0, record: Path | None = None) -> Status:
    """`epoch` is the wall-clock time at which the peer's own clock read zero."""
    profile = peer.journal.profile
    fields = _sitting(peer.sitting, epoch) if peer.sitting else _lobby(peer)
    over = peer.sitting is not None and peer.sitting.match.referee.over
    return Status(
        role=profile.role,
        hosting=peer.hosting,
        code=spell(profile.number, profile.code) if profile.code else None,
        addresses=peer.network.addresses,
        connected=bool(peer.links.keys) or not peer.wanted or over,
        record=record,
        **fields,
    )


def _lobby(peer: Peer) -> dict[str, Any]:
    draft, ours = peer.lobby.draft, peer.signer.key
    keys = [seat.key for seat in draft.seats] if draft else []
    if draft is None or (peer.journal.profile.role == "player" and ours not in keys):
        return {"terms": peer.journal.profile.terms}
    names = distinct(seat.name for seat in draft.seats)
    players = tuple(
        Player(
            number,
            names[number],
            seat.bot,
            keys.index(seat.key),
            local=seat.key == ours,
            agreed=peer.journal.profile.agreed if seat.key == ours else seat.key in draft.agreed,
        )
        for number, seat in enumerate(draft.seats)
    )
    people = tuple(player.seat for player in players if player.local and not player.bot)
    return {"phase": "lobby", "terms": draft.terms, "players": players, "seats": people}


def _sitting(sitting: Sitting, epoch: float) -> dict[str, Any]:
    match, roster, ours = sitting.match, sitting.roster, sitting.signer.key
    referee, chronicle, standing = match.referee, match.chronicle, match.standing()
    waiting, players = referee.waiting, []
    for player, seat in zip(standing.players, referee.charter.seats, strict=True):
        presence: Presence = roster.presence(seat.key)
        if presence == "here" and player.seat in waiting:
            presence = "thinking"
        players.append(replace(player, local=seat.key == ours, presence=presence))
    phase: Phase = "caught" if referee.conviction else "finished" if referee.over else "playing"
    asked = sitting.seats.asked if sitting.may_speak else {}
    deadline = min((at for at in asked.values() if at is not None), default=None)
    notes = filter(None, map(roster.note, referee.charter.keys))
    return vars(standing) | {
        "players": tuple(players),
        "phase": phase,
        "hand": referee.hand,
        "seats": sitting.seats.people,
        "asked": tuple(asked),
        "deadline": None if deadline is None else epoch + deadline,
        "views": sitting.seats.views,
        "events": tuple(chronicle.events),
        "proofs": chronicle.proofs,
        "steps": tuple(chronicle.steps),
        "history": chronicle.history,
        "stopping": sitting.journal.profile.stopping or any(note.stopping for note in notes),
        "absent": sitting.parting.absent,
        "proposals": tuple(
            filter(None, [sitting.parting.proposal if sitting.seats.ours else None])
        ),
    }
