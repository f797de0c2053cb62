"""The course: exercises, labs and saved progress."""
