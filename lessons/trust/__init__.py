"""Toy cryptography for the lessons on trust. None of it is safe, and no real table uses it."""

from paizhuo.lessons.trust.toy import digest, lock, unlock

__all__ = ["digest", "lock", "unlock"]
