"""What a laptop serves to phones besides their links. The layer above supplies it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path

from paizhuo.p2p.core.errors import TableError
from paizhuo.p2p.mesh.held import Holder
from paizhuo.p2p.status import Status

ENTRY_POINTS = "paizhuo.phones"


@dataclass(frozen=True)
class StaticFile:
    content: bytes | Path = field(repr=False)
    content_type: str
    headers: Mapping[str, str] = field(default_factory=dict)
    """Any others to send, such as `Content-Encoding` and `Cache-Control`."""


@dataclass(frozen=True)
class Site:
    files: Mapping[str, StaticFile]
    """By exact path, such as `/`. Anyone on the network can read them."""
    hold_seats: Callable[[Callable[[], Status], Path], Holder] | None = None
    """Makes the `Holder` of one table, given a way to read its status, and its journal's path."""


_offered: Callable[[], Site] | None = None


def offer(site: Callable[[], Site] | None) -> None:
    """Have tables that open from now on serve `site()`, in place of the installed one."""
    global _offered
    _offered = site


def current_site() -> Site:
    """The site to serve. Raises a `Problem` if there is none, or it lacks something."""
    if _offered:
        return _offered()
    for entry in entry_points(group=ENTRY_POINTS, name="site"):
        installed: Callable[[], Site] = entry.load()
        return installed()
    raise TableError("table.error.no-phone-page")
