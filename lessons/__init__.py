"""The course: its notebooks' sources, its exercises and their judge, and saved progress."""
