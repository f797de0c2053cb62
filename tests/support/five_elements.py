"""Short ways to drive a Five Elements table in tests."""

from paizhuo.engine.five_elements import GAME


def play(table, *moves):
    """Make each move for whoever must move, and return a spectator's view."""
    for move in moves:
        table.act(table.waiting[0], GAME.move(move))
    return table.view(None)


def sizes(table):
    return [len(held) for held in table.hand.held]


def told(table):
    return [event.code.rpartition(".")[2] for event in table.hand.events]
