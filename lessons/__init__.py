"""The course's content, its marking and a learner's progress. It draws nothing.

Only `hand_out` and `load`, which a teacher calls for an assignment, open a file of the user's.
What is particular to a game is in the folder of that name, which `games` registers.
"""
