"""Solution to assignment 3."""

from math import prod

from paizhuo.lessons.trust.assignments import G, P, Q, challenge


def rogue_key(others, secret):
    return pow(G, secret, P) * pow(prod(others), -1, P) % P


def check_proof(name, public, proof):
    t, s = proof
    in_group = pow(public, Q, P) == 1
    return in_group and pow(G, s, P) == t * pow(public, challenge(name, public, t), P) % P


def recover(public, first, second):
    (name1, (t, s1)), (name2, (_, s2)) = first, second
    e1, e2 = challenge(name1, public, t), challenge(name2, public, t)
    return (s1 - s2) * pow(e1 - e2, -1, Q) % Q
