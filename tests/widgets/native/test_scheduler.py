import threading
from functools import partial
from queue import Queue

from paizhuo.widgets.native.scheduler import ThreadScheduler
from support.room import until


def test_jobs_run_in_order_of_time_under_the_lock_and_then_the_thread_ends():
    scheduler, ran = ThreadScheduler(), []
    with scheduler.lock:
        scheduler.later(0, lambda: ran.append(threading.current_thread()))
        for seconds, name in (0, "first"), (0, "second"), (0.2, "late"), (-1, "overdue"):
            scheduler.later(seconds, partial(ran.append, name))
        assert ran == []
    until(lambda: len(ran) == 5)
    [thread] = [each for each in ran if isinstance(each, threading.Thread)]
    assert [each for each in ran if each is not thread] == ["overdue", "first", "second", "late"]
    until(lambda: not thread.is_alive())


def test_a_job_that_fails_is_reported_and_the_next_still_runs(monkeypatch):
    scheduler, heard = ThreadScheduler(), Queue()
    monkeypatch.setattr(threading, "excepthook", lambda hook: heard.put(hook.exc_type))
    scheduler.later(0, lambda: 1 / 0)
    scheduler.later(0, partial(heard.put, "next"))
    assert {heard.get(timeout=60), heard.get(timeout=60)} == {ZeroDivisionError, "next"}


def test_a_background_task_holds_up_no_job_and_hands_over_what_it_raised():
    scheduler, heard, go = ThreadScheduler(), Queue(), threading.Event()
    scheduler.background(lambda: go.wait(60) / 0, heard.put)
    scheduler.later(0, partial(heard.put, "job"))
    assert heard.get(timeout=60) == "job"
    go.set()
    assert isinstance(heard.get(timeout=60), ZeroDivisionError)
