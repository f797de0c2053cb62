"""A folder for each game, with all that it needs in order to be seen.

Importing this package tells the scenes how each game looks.
"""

from paizhuo.widgets.games.five_elements.look import LOOK as FIVE_ELEMENTS
from paizhuo.widgets.games.four_colours.look import LOOK as FOUR_COLOURS
from paizhuo.widgets.scenes.looks import LOOKS

LOOKS.update((look.game, look) for look in (FIVE_ELEMENTS, FOUR_COLOURS))
