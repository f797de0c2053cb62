"""One view of a hand, drawn as a card table."""
