"""No released name, method or parameter goes away.

`public_api.txt` only ever gains lines. `python tests/test_public_api.py` adds today's.
"""

import inspect
from importlib import import_module
from pathlib import Path

RELEASED = Path(__file__).with_name("public_api.txt")
PACKAGES = (
    "engine",
    "engine.five_elements",
    "engine.four_colours",
    "p2p",
    "lessons.trust",
    "lessons.trust.assignments",
    "widgets",
    "widgets.course",
    "widgets.labs",
)


def described(name, value):
    if not (inspect.isfunction(value) or inspect.ismethod(value)):
        return name
    parameters = inspect.signature(value).parameters
    return " ".join([name, *(parameter for parameter in parameters if parameter != "self")])


def surface():
    for package in PACKAGES:
        module = import_module(f"paizhuo.{package}")
        for name in module.__all__:
            value = getattr(module, name)
            yield described(f"{package}.{name}", value)
            # A widget's other members are how it is drawn, and its base class is not ours.
            if inspect.isclass(value) and not package.startswith("widgets"):
                ours = [c for c in value.__mro__ if c.__module__.startswith("paizhuo")]
                members = {m for c in ours for m in (*vars(c), *inspect.get_annotations(c))}
                for member in sorted(m for m in members if not m.startswith("_")):
                    yield described(f"{package}.{name}.{member}", getattr(value, member, None))


def released():
    return [line.split() for line in RELEASED.read_text(encoding="utf-8").splitlines()]


def test_all_that_was_released_is_still_there():
    today = {name: parameters for name, *parameters in map(str.split, surface())}
    for name, *parameters in released():
        assert name in today
        assert [parameter for parameter in today[name] if parameter in parameters] == parameters


def test_all_that_is_public_is_listed():
    assert set(surface()) - set(map(" ".join, released())) == set()


if __name__ == "__main__":
    lines = sorted({*surface(), *map(" ".join, released())})
    RELEASED.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
