"""The simulated world fails a test that waits in vain."""

import pytest

from support.world import World


def test_a_condition_that_never_comes_or_comes_unwanted_is_an_error():
    world = World()
    world.wait(4)
    assert world.time == 5
    with pytest.raises(AssertionError, match="did not come in 2 "):
        world.run(lambda: world.time > 100, seconds=2)
    world.never(lambda: world.time > 100, seconds=2)
    with pytest.raises(AssertionError, match="came after 1 "):
        world.never(lambda: world.time >= 10, seconds=2)
