import pytest

from paizhuo.engine import NotationError, five_elements, four_colours
from paizhuo.lessons import judge
from paizhuo.lessons.practice import KINDS, generate
from support.course import right_ways


def some(kind, count=25):
    return [generate("class 7", kind, number) for number in range(count)]


@pytest.mark.parametrize("kind", KINDS)
def test_a_seed_fixes_varied_questions_that_each_have_an_answer(kind):
    exercises = some(kind)
    assert exercises[:3] == [generate(" ＣＬＡＳＳ7", kind, number) for number in range(3)]
    assert exercises[:3] != [generate("class 8", kind, number) for number in range(3)]
    answers = [right_ways(exercise) for exercise in exercises]
    assert all(answers)
    assert len(set(map(str, answers))) > 1


def test_a_mixture_takes_the_kinds_in_turn():
    assert [e.id for e in some("mixed", 7)] == [f"practice-{kind}" for kind in KINDS]
    assert {e.game for e in some("elements", 4)} == {"five-elements"}
    assert {e.game for e in some("colours", 5)} == {"four-colours"}


def test_an_unknown_kind_is_named():
    with pytest.raises(NotationError, match="poker"):
        generate(1, "poker", 0)


def test_exactly_the_honest_plays_are_accepted():
    for exercise in some("answer"):
        position = exercise.position
        found = five_elements.answers(f"{position['run']} / {position['hands'][0]}")
        honest = [[answer.play] for answer in found.plays if not answer.bluff]
        assert right_ways(exercise) == (honest or [[five_elements.DRAW]])


def test_exactly_the_cards_that_the_scorer_calls_wins_are_accepted():
    for exercise in some("wait"):
        line, solution = exercise.position["hands"][0], judge.solution(exercise)
        wins = [card for card in solution.options if four_colours.score(f"{line} + {card}").win]
        assert solution.right == wins


def test_a_hand_to_count_is_whole():
    for exercise in some("hu"):
        score = four_colours.score(
            f"{exercise.position['hands'][0]} + {exercise.position['drawn']}"
        )
        assert sum(len(meld.cards) for meld in score.melds) == 21
        assert right_ways(exercise) == [score.hu]
