"""What an experiment is handed by the program that runs it."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass

from paizhuo.p2p.cheat import Cheat
from paizhuo.p2p.sandbox import Sandbox
from paizhuo.widgets.course.host import CourseHost
from paizhuo.widgets.scenes.host import OpenTable


@dataclass(frozen=True)
class LabHost(CourseHost):
    """A `CourseHost` that can also make records, and run real peers."""

    record_of: Callable[[Sandbox], bytes]
    """The content of a sandbox's record."""
    play_cheat: Callable[[str, Cheat, Sequence[str], int], Generator[list[OpenTable], None, None]]
    """Has three bots play a game on real peers: the game, the second seat's cheat, the names and
    the number of hands. It yields the two honest peers now and then, and last when both are done.
    """
