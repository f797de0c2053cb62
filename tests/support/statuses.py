"""Statuses built by hand, for what front ends say of them."""

from dataclasses import replace

from paizhuo.engine import Outcome, five_elements
from paizhuo.p2p.core.charter import draw_up
from paizhuo.p2p.status import Handover, HandResult, Player, Proposal, Status, StepInfo

GAME = five_elements.GAME
NAMES = "Ann", "Bo", "Cy", "Di"


def playing(**fields):
    """Ann's screen, with Ann to move. `Bo={...}` changes that player."""
    dealer = five_elements.position(["earth taiji wood", 5, 5, 5], "metal")
    players = tuple(
        replace(Player(seat, name, None, seat, local=seat == 0), **fields.pop(name, {}))
        for seat, name in enumerate(NAMES)
    )
    status = Status(
        phase="playing",
        terms=draw_up(GAME, 4, 3),
        players=players,
        hand=1,
        seats=(0,),
        asked=(0,),
        step=StepInfo(9, 1, "move", (0,), (0,)),
        views={0: dealer.view(0), None: dealer.view(None)},
    )
    return replace(status, **fields)


def watching(**fields):
    ann = {"local": False} | fields.pop("Ann", {})
    return playing(**{"role": "watcher", "seats": (), "asked": (), "Ann": ann} | fields)


def result(hand, winner, stand_ins=(), unaudited=(), unpaid=None, **points):
    outcome = Outcome(winner, tuple(points.values()), ((),) * len(points))
    return HandResult(hand, tuple(points), outcome, stand_ins, unaudited, unpaid)


FORFEIT = ("Ann", -18), ("Bo", 6), ("Cy", 6), ("Di", 6)
WITHOUT_ANN = Handover(1, (("Ann", 0),), NAMES[1:], True, forfeits=FORFEIT)


def left_behind(**ann):
    stand_in = {"replaced": True, "bot": "easy", "runner": 1} | ann
    return watching(role="player", Ann=stand_in, left_behind=(0,), handovers=(WITHOUT_ANN,))


def finished(**fields):
    """Bo led and was dropped; a bot won the last hand for Cy; Di kept a seed back."""
    players = (
        Player(0, "Ann", None, 0, local=True, score=-7),
        Player(1, "Cy", "easy", 0, local=True, score=5, replaced=True),
        Player(2, "Di", None, 2, score=-7),
    )
    forfeits = ("Ann", 4), ("Bo", -12), ("Cy", 4), ("Di", 4)
    status = Status(
        phase="finished",
        terms=draw_up(GAME, 3, 3),
        players=players,
        departed=(Player(3, "Bo", None, 3, score=9),),
        seats=(0,),
        hand=3,
        verdict="partial",
        vouching=(0, 2),
        not_vouching=(1, 3),
        agreed=1,
        seal="7K2M-QX4D-0B9T-ZZ31-HH8W-5RCE-N6PA-VY0G",
        fingerprint="1111 2222 3333",
        results=(
            result(1, 1, Ann=-7, Bo=21, Cy=-7, Di=-7),
            result(2, None, unaudited=(2,), unpaid=2, Ann=0, Cy=0, Di=0),
            result(3, 1, stand_ins=(1,), Ann=-4, Cy=8, Di=-4),
        ),
        handovers=(
            Handover(2, (("Bo", 21),), ("Ann", "Cy", "Di"), False, 1, forfeits=forfeits),
            Handover(None, (("Cy", -3),), ("Ann", "Di"), True, 2, ignored=(("seed", "Cy"),)),
        ),
    )
    return replace(status, **fields)


_AWAY = {"Di": {"presence": "away"}, "absent": (3,), "forfeit_due": True}
_DIFFERING = Proposal((3,), True, (1,)), Proposal((3,), False, (2,), forfeit=False)
IN_PLAY = {
    "quiet": playing(),
    "hints": playing(terms=draw_up(GAME, 4, 3, hints=True)),
    "own bots": playing(
        **{name: {"local": True, "bot": "easy", "runner": 0} for name in NAMES[1:]}
    ),
    "away": playing(**_AWAY),
    "left": playing(Di={"presence": "left"}, absent=(3,)),
    "differing": playing(**_AWAY, proposals=_DIFFERING),
    "watching": watching(**_AWAY, proposals=_DIFFERING),
    "resigned": playing(Bo={"resigned": True, "stopping": True}, stopping=True),
    "sidelined": playing(sidelined="seed-lost", asked=()),
    "new code": playing(hosting=True, code="42-815-307", code_changes=1),
    "left behind": left_behind(),
    "returning": left_behind(returning=True),
}
