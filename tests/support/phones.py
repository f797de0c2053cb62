"""A stand-in for a phone's browser: tabs with one thread each, real WebSockets, slow storage."""

import asyncio
import threading
import time
from concurrent.futures import Future
from contextlib import suppress

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from paizhuo.engine import Problem
from paizhuo.p2p.phone import Device, PhoneTable
from support.tables import ONLY_PIPS, WAIT, eventually


class Database:
    """One journal, which all of a browser's tabs share."""

    def __init__(self):
        self.chunks = []
        self.record = None
        self.broken = False
        self.lock = threading.Lock()


class Socket:
    def __init__(self, tab, url, events):
        self._tab, self._outbox = tab, asyncio.Queue()
        self.task = tab.loop.create_task(self._run(url, events))

    def send(self, message):
        self._outbox.put_nowait(message)

    def close(self):
        self._outbox.put_nowait(None)

    def buffered(self):
        return 0

    async def _run(self, url, events):
        with suppress(OSError, WebSocketException):
            async with connect(url, proxy=None, close_timeout=0.1) as socket:
                events.opened()
                writer = asyncio.create_task(self._write(socket))
                try:
                    async for message in socket:
                        events.received(message)
                finally:
                    writer.cancel()
        events.closed()

    async def _write(self, socket):
        with suppress(WebSocketException):
            while (message := await self._outbox.get()) is not None:
                await socket.send(message)
            await socket.close()


class Tab:
    """The `Scheduler` and the `Storage` of one page."""

    now, wall_time = staticmethod(time.monotonic), staticmethod(time.time)

    def __init__(self, address, records, database=None):
        self.database = database or Database()
        self.device = Device(address=address, scheduler=self, dial=self._dial, records=records)
        self.table = None
        self.sockets, self.faults = [], []
        self.commits = threading.Event()
        """While it is clear, no append is made."""
        self.commits.set()
        self.watching = True
        self._thawed = threading.Event()
        self.loop = asyncio.new_event_loop()
        self.loop.set_exception_handler(lambda loop, context: self.faults.append(context))
        self._thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self._thread.start()

    def later(self, seconds, job):
        self.loop.call_later(seconds, job)

    def _dial(self, url, events):
        self.sockets.append(socket := Socket(self, url, events))
        return socket

    def load(self, start, done):
        if self.watching or not start:
            self.later(0, lambda: done(self.database.chunks[start:]))

    def append(self, serial, chunk, done):
        def commit():
            if not self.commits.is_set():
                self.later(0.005, commit)
                return
            with self.database.lock:
                fits = serial == len(self.database.chunks)
                result = "failed" if self.database.broken else "stored" if fits else "conflict"
                if result == "stored":
                    self.database.chunks.append(chunk)
            done(result)

        self.later(0.002, commit)

    def finish(self, record):
        self.database.chunks, self.database.record = [], record

    # What a test does.

    def do(self, function, *args):
        async def call():
            return function(*args)

        return asyncio.run_coroutine_threadsafe(call(), self.loop).result(WAIT)

    def open(self, how, *args, **options):
        """Call `PhoneTable.join`, `host` or `resume`, and wait for the result."""
        result = Future()
        options = {"games": ONLY_PIPS, "done": result.set_result} | options
        self.do(lambda: getattr(PhoneTable, how)(self.device, self, *args, **options))
        if isinstance(table := result.result(WAIT), Problem):
            raise table
        self.table = table
        return self

    @property
    def status(self):
        return self.table.status

    def wait(self, until=lambda status: status.asked or status.over, timeout=None):
        eventually(lambda: until(self.status) or self.status.closed)
        return self.status

    def freeze(self):
        """Stop running, with every socket left open."""
        self._thawed.clear()
        frozen = threading.Event()
        self.loop.call_soon_threadsafe(lambda: (frozen.set(), self._thawed.wait()))
        frozen.wait()

    def thaw(self):
        self._thawed.set()

    def kill(self):
        """End the page with no goodbye. What it had not committed is lost."""

        async def close_sockets():
            for socket in self.sockets:
                socket.task.cancel()
            await asyncio.gather(*(s.task for s in self.sockets), return_exceptions=True)

        if self._thread.is_alive():
            self.commits.clear()
            self.thaw()
            self.do(setattr, self, "later", lambda seconds, job: None)
            if self.table:
                self.do(setattr, self.table._runner.network, "dial", lambda address: None)
            asyncio.run_coroutine_threadsafe(close_sockets(), self.loop).result(WAIT)
            self.loop.call_soon_threadsafe(self.loop.stop)
            self._thread.join()
            self.loop.close()
        assert not self.faults
