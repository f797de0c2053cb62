"""The table protocol."""
