from contextlib import ExitStack

import pytest

from paizhuo.widgets.native.host import native_host
from paizhuo.widgets.scenes.room.room import RoomScene


@pytest.fixture
def new_room():
    with ExitStack() as stack:

        def make(table=None, **options):
            room = RoomScene(native_host(), **{"pace": 0} | options)
            if table:
                room.show_table(table)
            stack.callback(room.close)
            stack.callback(lambda: room.table and room.release_table().close())
            stack.callback(lambda: print(room.text, room.controls))  # Shown if the test fails.
            return room

        yield make
