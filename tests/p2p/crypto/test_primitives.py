from collections import Counter

from support import portable, signatures


def test_signatures_are_judged_by_the_stated_rule():
    cases, verdicts = signatures.in_hex()
    assert portable.judge(cases) == verdicts


def test_the_cases_cover_each_edge_on_both_sides_of_the_rule():
    found = Counter((name, verdict is None) for name, *_, verdict in signatures.cases())
    # R's small part must be a multiple of A's: 1 + 2 + 2·4 + 4·8 pairs, of the 64.
    assert found["prime order", True] + found["mixed order", True] == 43
    assert found["R of small order", True] == 43
    assert found["mixed order", False] == found["R of small order", False] == 63
    assert found["A of small order", False] == 14
    assert found["misspelt R", False] > 6
