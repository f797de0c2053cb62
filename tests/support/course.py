"""Doing exercises through a trainer's controls, as a learner would."""

from paizhuo.lessons import judge


def right_ways(exercise):
    """Each right answer, or each right list of moves."""
    if exercise.ask:
        return list(judge.solution(exercise).right)
    return [moves for moves, right in judge.lines(exercise) if right]


def give(trainer, way):
    if not trainer.exercise.ask:
        for move in way:
            trainer.play(move)
    elif "number" in trainer.controls:
        trainer.press("number", str(way))
        trainer.press("check")
    else:
        trainer.press(f"answer:{way}")


def fail(trainer):
    """Give a wrong answer, or make a legal move that misses, or else an illegal one."""
    exercise = trainer.exercise
    if "retry" in trainer.controls:
        trainer.press("retry")
    if exercise.ask:
        solution = judge.solution(exercise)
        wrong = [option for option in solution.options if option not in solution.right]
        give(trainer, wrong[0] if wrong else solution.right[0] + 1)
    elif misses := [moves for moves, right in judge.lines(exercise) if not right]:
        give(trainer, misses[0])
    else:
        legal = {f"move:{move}" for move in trainer.view.moves}
        trainer.press(next(c for c in trainer.controls if c.startswith("move:") and c not in legal))
