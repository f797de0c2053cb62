import pytest

from paizhuo.engine import Problem
from paizhuo.widgets import explain
from paizhuo.widgets.server import serve


def test_a_server_that_cannot_start_says_why():
    with pytest.raises(Problem) as error, serve("no_such_server", []):
        pass
    assert (
        explain(error.value) == "Jupyter did not start: ImportError: No module named no_such_server"
    )
