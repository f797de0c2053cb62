"""The course's content, its marking and a learner's progress. It draws nothing and saves nothing.

What is particular to a game is in the folder of that name, which `games` registers.
"""
