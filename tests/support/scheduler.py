"""A scene's scheduler with one thread, as in a phone, and a clock that a test moves."""

from paizhuo.widgets.scenes.host import Scheduler


class ManualScheduler(Scheduler):
    def __init__(self):
        self._now, self._jobs = 0, []

    def now(self):
        return self._now

    def later(self, seconds, job):
        self._jobs.append((self._now + seconds, job))
        self._jobs.sort(key=lambda entry: entry[0])

    def run(self, seconds=0):
        """Let time pass, and run each job as it falls due."""
        end = self._now + seconds
        while self._jobs and self._jobs[0][0] <= end:
            self._now, job = self._jobs.pop(0)
            job()
        self._now = end
