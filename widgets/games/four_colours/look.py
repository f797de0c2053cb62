"""Four Colour Cards on a page."""

from paizhuo.engine.four_colours.cards import FACES
from paizhuo.engine.requests import Face
from paizhuo.widgets.games.four_colours import art
from paizhuo.widgets.games.four_colours.board import FourColoursRenderer
from paizhuo.widgets.scenes.looks import Look, static
from paizhuo.widgets.text.words import Words


def _caption(words: Words, face: Face) -> str:
    return face if words.language == "en" else words(f"four-colours.colour.{face[0]}")[0]


LOOK = Look(
    game="four-colours",
    renderer=FourColoursRenderer,
    faces={face: art.FACES[face] for face in FACES},
    back=art.BACK,
    caption=_caption,
    samples=("rK", "yA", "gE", "wR", "rH"),
    style=static(__package__, "board.css"),
    pauses={"four-colours.event.dead": 0.25, "four-colours.event.called": 0.5},
)
