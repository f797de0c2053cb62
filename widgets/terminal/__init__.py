"""The table as text in a terminal."""
