"""Floating-point probes that stop a hopeless search early.

They can only make the prover give up, so no proof rests on them.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Mapping
from functools import lru_cache
from operator import itemgetter

from lossproof.kernel.logic import ZERO, Signs
from lossproof.kernel.terms import (
    Abs,
    Applied,
    Arcsin,
    Arctan,
    Cos,
    Exp,
    Log,
    Member,
    Power,
    Repeated,
    Sin,
    Term,
    ordered,
)

_Point = dict[Term, float]
_PROBES = 24
_FUNCTIONS: dict[type, Callable[..., float]] = {
    **{Exp: math.exp, Log: math.log, Abs: abs, Sin: math.sin, Cos: math.cos},
    **{Arcsin: math.asin, Arctan: math.atan, Power: math.pow},
}


@lru_cache(maxsize=8192)
def unknowns(term: Term) -> frozenset[Term]:
    if term.is_Symbol or isinstance(term, Member | Applied | Repeated):
        return frozenset({term})
    return frozenset().union(*map(unknowns, term.args))


@lru_cache(maxsize=8192)
def _evaluator(term: Term) -> Callable[[_Point], float]:
    """Built once for each term, since walking a SymPy tree costs more than the arithmetic."""
    if term.is_Rational:
        number = term.p / term.q
        return lambda point: number
    if term in unknowns(term):
        return itemgetter(term)
    parts = [_evaluator(arg) for arg in term.args]
    if term.is_Add or term.is_Mul:
        combine = _rounded_sum if term.is_Add else math.prod
        return lambda point: combine([part(point) for part in parts])
    function = math.pow if term.is_Pow else _FUNCTIONS[type(term)]
    return lambda point: function(*[part(point) for part in parts])


def _rounded_sum(values: list[float]) -> float:
    total = math.fsum(values)
    return total if abs(total) > 1e-9 * max(map(abs, values)) else 0.0


def _sign(term: Term, point: _Point) -> int:
    """Zero also where the term has no value, or is lost in rounding."""
    try:
        value = _evaluator(term)(point)
    except (ValueError, OverflowError, KeyError):
        return 0
    return (value > 0) - (value < 0)


@lru_cache(maxsize=256)
def _points(order: tuple[Term, ...], facts: tuple[tuple[Term, Signs], ...]) -> list[_Point]:
    """Random points that meet the facts; each fact is tested once its last unknown has a value."""
    tests: dict[Term, list[tuple[Term, Signs]]] = {x: [] for x in order}
    for polynomial, signs in facts:
        tests[max(unknowns(polynomial), key=order.index)].append((polynomial, signs - ZERO))
    chance, found = random.Random(0), list[_Point]()
    for attempt in range(_PROBES):
        point: _Point = {}
        for x in order:
            sizes = (math.exp(chance.gauss(-0.3, 1.6)) for _ in range(10))
            trials = (point | {x: chance.choice((1, 1, -1)) * size} for size in sizes)
            point = next((t for t in trials if all(_sign(p, t) in s for p, s in tests[x])), {})
            if not point:
                break
        else:
            found.append(point)
        if attempt > 6 and not found:
            break
    return found


def changes_sign(term: Term, known: Mapping[Term, Signs]) -> bool:
    """Whether the term was seen to be both positive and negative where `known` holds."""
    linked, facts = set(unknowns(term)), dict[Term, Signs]()
    while more := {p: s for p, s in known.items() if p not in facts and unknowns(p) & linked}:
        facts |= more
        linked.update(*map(unknowns, more))
    seen = set()
    for point in (
        () if ZERO in facts.values() else _points(tuple(ordered(linked)), (*facts.items(),))
    ):
        seen.add(_sign(term, point))
        if seen >= {1, -1}:
            return True
    return False
