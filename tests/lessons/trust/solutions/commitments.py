"""Solution to assignment 1."""

import hashlib
import secrets


def crack(digest, words):
    for word in words:
        for salt in range(1000):
            if hashlib.sha256(f"{salt}:{word}".encode()).hexdigest() == digest:
                return word
    return None


def commit(word):
    salt = secrets.token_bytes(32)
    return hashlib.sha256(salt + word.encode()).digest(), salt


def opens(digest, word, salt):
    # A salt of fixed length leaves only one place where the word can begin.
    return len(salt) == 32 and hashlib.sha256(salt + word.encode()).digest() == digest
