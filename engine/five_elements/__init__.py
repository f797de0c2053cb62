"""Five Elements Poker (五行扑克)."""
