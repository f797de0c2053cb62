"""What a newcomer needs to join a table: its code, and for a phone a link and its QR code."""

from dataclasses import dataclass

from paizhuo.engine import Event, Problem
from paizhuo.p2p.status import Status


@dataclass(frozen=True, repr=False)
class Invitation:
    """It holds the code, so it goes on a screen and nowhere else."""

    code: str
    addresses: tuple[str, ...]
    """Where a laptop can call, if it does not find the table by itself."""
    link: str | None
    """What a phone's camera reads."""
    phone_address: str | None
    """What is typed into a phone's browser instead, before the code."""
    small_print: Event | Problem | None
    """What a phone takes on trust, or else why phones cannot join here."""


def invitation_of(status: Status) -> Invitation | None:
    """None if nobody can join through this peer."""
    if not (status.code and status.addresses) or status.closed:
        return None
    if status.link:
        trust = Event("presenter.invitation.trust")
        return Invitation(
            status.code, status.addresses, status.link, status.phone_addresses[0], trust
        )
    return Invitation(status.code, status.addresses, None, None, status.phone_problem)


def free_seats(status: Status) -> int:
    """How many more people the table waits for."""
    waiting = status.phase == "lobby" and not status.closed
    return status.terms.seats - len(status.players) if waiting and status.terms else 0


def qr_modules(link: str, margin: int) -> list[list[bool]]:
    """The rows of a QR code, true where it is dark, inside a light margin that wide."""
    import segno  # A phone draws the same screens, but never has a link to show.

    rows = segno.make_qr(link).matrix_iter(border=margin)
    return [[bool(module) for module in row] for row in rows]
