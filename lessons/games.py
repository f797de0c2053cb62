"""The games that the course teaches, in the order in which it teaches them."""

from collections.abc import Mapping

from paizhuo.lessons import five_elements, four_colours
from paizhuo.lessons.game_lessons import GameLessons

GAME_LESSONS: Mapping[str, GameLessons] = {
    lessons.position.game.name: lessons for lessons in (five_elements.LESSONS, four_colours.LESSONS)
}
