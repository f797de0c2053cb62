"""The commands, in `cli`, and the table as text in a terminal."""
