"""The table as a page of its own."""
