"""Catalogues and languages."""
