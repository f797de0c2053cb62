from itertools import count
from random import Random
from types import SimpleNamespace

import pytest

from paizhuo.p2p.mesh.journal import Journal
from support.commands import paizhuo  # noqa: F401


@pytest.fixture(autouse=True)
def same_cards(monkeypatch):
    """Deal alike on every run: one hand in 300 ends before a player has had a turn."""
    peers = count()

    def journal(*parts):
        return Journal(*parts, entropy=Random(next(peers)).randbytes)

    monkeypatch.setattr("paizhuo.p2p.storage.saved.Journal", journal)
    monkeypatch.setattr(
        "paizhuo.p2p.base_table.os", SimpleNamespace(urandom=Random("keys").randbytes)
    )
