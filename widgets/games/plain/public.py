"""A view's public state, sorted into what lies in the middle and what goes by each seat."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import structs

from paizhuo.engine import SimpleView, View
from paizhuo.engine.game import AnyGame
from paizhuo.engine.requests import Face
from paizhuo.widgets.text.words import printable

NOTHING = "–"


class Item(NamedTuple):
    """One named thing on the table: either some cards, or text."""

    label: str
    cards: tuple[Face, ...]
    text: str


def public_items(game: AnyGame, view: View[Any], seat: int | None) -> list[Item]:
    """What goes by this seat, or with None, what lies in the middle.

    A list with an entry for each seat goes by the seats, unless it is a list of cards.
    """
    if isinstance(view, SimpleView):
        table = view.table
    else:
        fields = structs.asdict(view).items()
        table = {name: value for name, value in fields if name not in View.__struct_fields__}
    items = []
    for name, value in table.items():
        listed = isinstance(value, list | tuple) and len(value) == len(view.hands)
        by_seat = listed and not _cards(game, value)
        if by_seat == (seat is not None):
            shown = value[seat] if by_seat else value
            cards = _cards(game, shown)
            label = printable(str(name).replace("_", " "))
            items.append(Item(label, cards, "" if cards else _text(shown)))
    return items


def _cards(game: AnyGame, value: Any) -> tuple[Face, ...]:
    listed = isinstance(value, list | tuple)
    faces = tuple(value) if listed else (value,)
    if listed and not game.deck:  # `draw` was not told the game, so any list of text is cards.
        return faces if all(isinstance(face, str) for face in faces) else ()
    return faces if all(face in game.deck for face in faces) else ()


def _text(value: object) -> str:
    if isinstance(value, Mapping):
        value = [f"{key}: {_text(item)}" for key, item in value.items()]
    if isinstance(value, list | tuple):
        return ", ".join(map(_text, value)) or NOTHING
    if isinstance(value, bool):
        return "✓" if value else "✗"
    return NOTHING if value is None else printable(str(value))
