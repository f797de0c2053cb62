"""`Words` puts events and errors into a reader's language."""

from paizhuo.widgets.text.words import Words

__all__ = ["Words"]
