"""A log that scrolls on above a panel and a line that is being typed."""

import asyncio
import io
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import lru_cache
from typing import Self

from prompt_toolkit import ANSI, Application
from prompt_toolkit.application import in_terminal
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import BufferControl, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.layout.processors import BeforeInput
from prompt_toolkit.patch_stdout import patch_stdout
from rich.console import Console, RenderableType
from rich.text import Text

from paizhuo.widgets.games.console.styler import KEY, plain_console, show
from paizhuo.widgets.terminal.inbox import Inbox
from paizhuo.widgets.terminal.screen import Screen
from paizhuo.widgets.text.words import printable


class LiveScreen(Screen):
    """The keyboard and the drawing run on a thread of their own, for as long as a `with` lasts."""

    live = True

    def __init__(self, console: Console, inbox: Inbox) -> None:
        super().__init__(console)
        self._inbox = inbox
        self._panel: Callable[[int], list[str]] = lambda width: []
        self._prompt: Callable[[], Text] = Text
        self._echo: list[RenderableType] = []
        self._buffer = Buffer(multiline=False, accept_handler=self._accept)
        self._loop = asyncio.new_event_loop()
        self._stack = ExitStack()

        # Nothing here needs the cursor's row, and a terminal that will not say stalls each print.
        os.environ.setdefault("PROMPT_TOOLKIT_NO_CPR", "1")
        prompt = BeforeInput(lambda: ANSI(self._render([self._prompt()], 200)[0]))
        rows = [
            Window(FormattedTextControl(self._visible_panel), dont_extend_height=True),
            Window(BufferControl(self._buffer, [prompt]), height=1),
        ]
        self._app: Application[None] = Application(
            Layout(HSplit(rows), focused_element=rows[1]),
            key_bindings=self._keys(),
            erase_when_done=True,
            refresh_interval=0.5,
        )

    def __enter__(self) -> Self:
        started: Future[None] = Future()

        def run() -> None:
            running = self._app.run_async(lambda: started.set_result(None), handle_sigint=False)
            try:
                with suppress(EOFError, OSError):  # The terminal has gone.
                    self._loop.run_until_complete(running)
            finally:
                self._inbox.put_line(None)

        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()
        started.result()
        # What a user's bot prints goes above the panel too.
        self._stack.enter_context(patch_stdout())
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stop)
            self._thread.join()
        self._loop.close()

    def _stop(self) -> None:
        if self._app.is_running and not self._app.is_done:  # Or else `exit` raises.
            self._app.exit()

    def show(
        self,
        log: Sequence[RenderableType],
        panel: Sequence[RenderableType] = (),
        prompt: Callable[[], Text] = Text,
        is_new: bool = False,
    ) -> None:
        async def update() -> None:
            self._panel = lru_cache(1)(lambda width: self._render(panel, width))
            self._prompt = prompt
            if is_new and self._buffer.text.strip().isdecimal():
                self._buffer.reset()
            lines, self._echo = [*self._echo, *log], []
            if lines:
                async with in_terminal():
                    show(self.console, lines)
            self._app.invalidate()

        done = asyncio.run_coroutine_threadsafe(update(), self._loop)
        while self._thread.is_alive():
            try:
                return done.result(0.25)
            except TimeoutError:
                continue
        return None

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()

        @keys.add("c-c")
        def interrupt(event: KeyPressEvent) -> None:
            signal.raise_signal(signal.SIGINT)  # A raw terminal sends none.

        @keys.add("c-d")
        @keys.add("c-z", "enter", filter=os.name == "nt")
        def end(event: KeyPressEvent) -> None:
            if not self._buffer.text:
                self._inbox.put_line(None)
            self._buffer.delete()

        return keys

    def _accept(self, buffer: Buffer) -> bool:
        if buffer.text.strip() and self.echoes:
            self._echo.append(Text(f"> {printable(buffer.text)}", KEY))
        self._inbox.put_line(buffer.text)
        return False

    def _visible_panel(self) -> ANSI:
        """In a short window the top of the panel goes, and the moves stay."""
        size = self._app.output.get_size()
        return ANSI("\n".join(self._panel(size.columns)[-max(1, size.rows - 2) :]))

    def _render(self, items: Sequence[RenderableType], width: int) -> list[str]:
        text = io.StringIO()
        # Rich keeps a style's escape codes, so the log's console and this one must have the same.
        colours = self.console.color_system
        options = {"color_system": colours, "force_terminal": True, "legacy_windows": False}
        console = plain_console(text, width=width, no_color=self.console.no_color, **options)
        for item in items:
            console.print(item)
        return text.getvalue().splitlines()
