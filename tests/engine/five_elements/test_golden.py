"""One whole hand, told in words. If this changes, so may the game's version have to."""

from pathlib import Path

from paizhuo.engine import LocalDealer
from paizhuo.engine.five_elements import GAME
from paizhuo.widgets.text.words import Words


def test_a_whole_hand_is_told_as_it_always_was():
    golden = Path(__file__).with_name("golden.txt").read_text(encoding="utf-8").splitlines()
    table, words = LocalDealer.deal(GAME, 3, seed=386), Words("en")
    story = [f"    {words.tell(event)}" for event in table.hand.events]
    for move in (line.partition(" > ")[2] for line in golden if " > " in line):
        (seat,), told = table.waiting, len(table.hand.events)
        story.append(f"{words.name(seat)} holds {' '.join(table.view(seat).cards)} > {move}")
        table.act(seat, GAME.move(move))
        story += [f"    {words.tell(event)}" for event in table.hand.events[told:]]
    assert [*story, f"Scores: {table.outcome.scores}"] == golden
