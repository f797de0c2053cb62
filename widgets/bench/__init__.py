"""Benchmarks, which are run by hand and never by the tests."""
