"""Where text goes when nobody types at it, or when it is not a terminal."""

from collections.abc import Callable, Sequence

from rich.console import Console, RenderableType
from rich.text import Text

from paizhuo.widgets.games.console.styler import show


class Screen:
    """Prints each thing once, and never draws over it."""

    live = False
    """Whether it keeps a panel and a prompt under the log."""

    echoes = True
    """Whether a typed line stays in the log."""

    def __init__(self, console: Console) -> None:
        self.console = console

    def show(
        self,
        log: Sequence[RenderableType],
        panel: Sequence[RenderableType] = (),
        prompt: Callable[[], Text] = Text,
        is_new: bool = False,
    ) -> None:
        """Add to the log. `is_new` says that the panel's numbers have a new meaning."""
        show(self.console, log)
