"""Plain cards: each face is written out as text."""

from paizhuo.widgets.games.plain.board import PlainRenderer
from paizhuo.widgets.scenes.art import back
from paizhuo.widgets.scenes.looks import PLAIN, Look, static
from paizhuo.widgets.text.words import printable

LOOK = Look(
    game=PLAIN,
    renderer=PlainRenderer,
    faces={},
    back=back(100, 140, 4),
    caption=lambda words, face: printable(face),
    samples=(),
    style=static(__package__, "board.css"),
)
