"""Text fields and lists to choose from."""

from collections.abc import Callable, Mapping
from functools import partial

from paizhuo.widgets.scenes.markup import Node, control, h


class Form:
    """Fields, with what has been typed into them."""

    def __init__(self, **values: str) -> None:
        self.values = values

    def __getitem__(self, name: str) -> str:
        return self.values.get(name, "")

    def text(self, name: str, label: str, **attributes: object) -> Node:
        field = h("input", "", value=self[name], autocomplete="off", **attributes)
        return labelled(name, label, partial(self.values.__setitem__, name), field)

    def select(self, name: str, label: str, choices: Mapping[str, str]) -> Node:
        field = select(self[name], choices)
        return labelled(name, label, partial(self.values.__setitem__, name), field)


def labelled(name: str, label: str, changed: Callable[[str], object], field: Node) -> Node:
    """A field under its label. `changed` is called with each new value."""
    field = control(name, changed, field)
    return h("label", "field", h("span", "", label), field, data_key=f"field-{name}")


def select(value: str, choices: Mapping[str, str], **attributes: object) -> Node:
    options = [h("option", "", label, value=key, data_key=key) for key, label in choices.items()]
    return h("select", "", options, value=value, **attributes)
