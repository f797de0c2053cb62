"""Screens as trees of nodes."""
