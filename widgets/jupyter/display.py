"""Importing this makes a notebook show views, moves and results as pictures."""

from IPython.core.getipython import get_ipython

from paizhuo.widgets.games.pictures import DRAWN, as_html, draw

__all__ = ["draw"]

if (shell := get_ipython()) and shell.display_formatter:
    for _kind in DRAWN:
        shell.display_formatter.formatters["text/html"].for_type(_kind, as_html)
