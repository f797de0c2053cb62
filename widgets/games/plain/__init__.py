"""The board of any game that has no drawing of its own."""
