from contextlib import ExitStack

import pytest

from paizhuo.widgets import Room


@pytest.fixture
def new_room():
    with ExitStack() as stack:

        def make(table=None, **options):
            room = Room(table, **{"pace": 0} | options)
            stack.callback(room.close)
            stack.callback(lambda: print(room.text, room.controls))  # Shown if the test fails.
            return room

        yield make
