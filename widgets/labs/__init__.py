"""What the lessons on trust, the labs, the assignments and the teacher's page show."""

from paizhuo.widgets.labs.cheats import CheatLab, watch
from paizhuo.widgets.labs.checker import check
from paizhuo.widgets.labs.contest import Contest, seat_bot
from paizhuo.widgets.labs.exhibits import show
from paizhuo.widgets.labs.fairness import FairnessLab
from paizhuo.widgets.labs.projector import projector

__all__ = ["CheatLab", "Contest", "FairnessLab", "check", "projector", "seat_bot", "show", "watch"]
