"""Five Elements Poker on a page."""

from paizhuo.engine.five_elements import FACES
from paizhuo.engine.requests import Face
from paizhuo.widgets.games.five_elements import art
from paizhuo.widgets.games.five_elements.board import FiveElementsRenderer
from paizhuo.widgets.scenes.looks import Look, static
from paizhuo.widgets.text.words import Words


def _caption(words: Words, face: Face) -> str:
    return words(f"five-elements.card.{face}")


LOOK = Look(
    game="five-elements",
    renderer=FiveElementsRenderer,
    faces={face: art.FACES[face] for face in FACES},
    back=art.BACK,
    caption=_caption,
    samples=("metal", "wood", "water", "fire", "earth"),
    style=static(__package__, "board.css"),
)
