"""What a scene of the course is handed by the program that runs it."""

from dataclasses import dataclass

from paizhuo.lessons.progress import ProgressStore
from paizhuo.widgets.scenes.host import Host


@dataclass(frozen=True)
class CourseHost(Host):
    """A `Host` that also keeps the learner's progress."""

    progress: ProgressStore
