"""The host that a notebook's widgets and the page on loopback share."""

from paizhuo.widgets import games  # noqa: F401 (it tells the scenes how each game looks)
from paizhuo.widgets.native.scheduler import ThreadScheduler
from paizhuo.widgets.native.store import FileStore
from paizhuo.widgets.native.tables import NativeTables
from paizhuo.widgets.scenes.host import Host


def native_host() -> Host:
    """A host for one scene. Each scene has its own, so that none waits for another."""
    scheduler = ThreadScheduler()
    return Host(scheduler, FileStore(), NativeTables(scheduler))
