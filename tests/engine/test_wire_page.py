"""The facts in docs/games-on-the-wire.md, held to the engine and to the kept records."""

import json
import re
from pathlib import Path
from random import Random

import pytest

from paizhuo.engine import LocalDealer, five_elements, four_colours
from paizhuo.engine.games import GAMES
from paizhuo.engine.history import Playthrough
from paizhuo.engine.requests import Choose, Deal, Declare, Open, Sealed, Shuffle, Toss
from support.five_elements import play

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "games-on-the-wire.md").read_text(encoding="utf-8")
each_game = pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))


def rows(heading, game):
    section = PAGE.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    found = re.findall(rf"^\| `{game.name}` \| (.*) \| (.*) \|$", section, re.MULTILINE)
    assert found
    return [[cell.strip("`") for cell in row] for row in found]


def requests(table):
    run, found = Playthrough(table.history.start), []
    for answer in table.history.answers:
        found.append(run.request)
        run.answer(answer)
    return found


@each_game
def test_the_deck(game):
    listed = rows("Faces and deck order", game)
    deck = [face for faces, copies in listed for face in faces.split() for _ in range(int(copies))]
    assert requests(LocalDealer.deal(game, 3, seed=0))[1] == Shuffle(
        tuple(deck), tuple(range(len(deck)))
    )


@each_game
@pytest.mark.parametrize("seed", range(4))
def test_the_opening_deal_and_its_toss(game, seed):
    table = LocalDealer.deal(game, 3, seed=seed)
    toss, _, deal, *opened = requests(table)
    elements = game is five_elements.GAME
    assert toss == Toss((80, 79, 78) if elements else (3,))
    first = 0 if elements else table.history.answers[0][0]
    for place, (_, slots) in enumerate(rows("The opening deals", game)):
        start, second, last = map(int, re.findall(r"\d+", slots))
        assert list(deal.slots[(first + place) % 3]) == list(range(start, last + 1, second - start))
    assert opened == [Open((slot,)) for slot in range(24, 24 + len(opened))]
    assert bool(opened) == elements


def test_a_reshuffle_is_in_deck_order_between_two_deals():
    table = five_elements.position([3, 3], "metal taiji", stock_size=1)
    before, slots = table.view(0).discards, table.hand.slot_count
    play(table, "draw")
    _, first, shuffle, second = requests(table)
    assert (
        list(shuffle.faces) == sorted(before[:-1], key=five_elements.FACES.index) != [*before[:-1]]
    )
    assert len(first.slots[0]) == 1
    assert second == Deal({0: [slots, slots + 1, slots + 2]})


def test_earths_toss_counts_from_the_bottom():
    table = five_elements.position(["earth wood wood", 3], "metal", discards="wild fire", picks=[1])
    play(table, "earth")
    assert requests(table)[1] == Toss((3,))
    assert table.cards(1)[-1] == "fire"


def test_a_box_holds_the_hand_before_the_play():
    table = five_elements.position(["wood taiji earth", 3], "metal")
    held = table.hand.held[0]
    play(table, "taiji", "challenge")
    assert requests(table)[2] == Declare(0, "bluff", held, viewer=1)
    assert table.history.answers[2] is True


@pytest.mark.parametrize(("melds", "asked"), [("[gAAAA]", True), ("[gAAAA] [rRHC]", False)])
def test_a_foul_is_asked_about_only_under_ten(melds, asked):
    table = four_colours.position([f"{melds} yA yC gP wH", None], to_discard=True)
    table.act(0, four_colours.GAME.move("discard gP"))
    table.play([lambda view, rng: view.moves[-1]] * 2, Random(0))
    question = [Declare(0, "foul", (0, 1, 3))] * asked
    assert requests(table)[: 2 + asked] == [Choose(0), *question, Sealed((1,))]


@each_game
def test_spellings(game):
    for signed, typed in rows("A move's spelling", game):
        assert str(game.move(signed)) == str(game.move(typed)) == signed != typed


@each_game
def test_the_kept_records_spell_their_moves_so(game):
    record = ROOT / "tests/p2p/fixtures/format-1" / f"{game.name}.record.jsonl"
    lines = record.read_text(encoding="utf-8").splitlines()[2:]
    bodies = [json.loads(json.loads(line)["payload"])["body"] for line in lines]
    moves = [body for body in bodies if "move" in body]
    assert moves
    for body in moves:
        move = game.move(body["move"])
        assert str(move) == body["move"]
        assert list(move.cards) == sorted(move.cards, key=game.deck.index)
        assert len(body["slots"]) == len(move.cards)
