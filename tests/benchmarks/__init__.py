"""Benchmarks, which are run by hand and are not shipped. The tests check only their logic."""
