"""The lobby and the live table."""
