"""The card table as one widget, for any dealer. `Board` says how to use it."""

from paizhuo.widgets.board.pictures import draw
from paizhuo.widgets.board.widget import Board

__all__ = ["Board", "draw"]
