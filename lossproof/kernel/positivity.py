"""The signs of a polynomial that does not factor. Each rule only rules signs out."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache, reduce

import sympy as sp

from lossproof.kernel.bounds import Bound, bounds
from lossproof.kernel.facts import Facts, OutOfSteps
from lossproof.kernel.intervals import signs_at
from lossproof.kernel.logic import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Signs,
    is_one_sided,
    plus,
    raised,
    sign_of,
    times,
)
from lossproof.kernel.monotone import equivalents, joined_logs
from lossproof.kernel.polynomials import by_unknown, simplified
from lossproof.kernel.signs import by_factors, by_shape
from lossproof.kernel.sums import merged
from lossproof.kernel.terms import Exp, Member, Term, TooHard

_DEEPEST = 16
_HIGHEST_DEGREE = 12
_HIGHEST_DEGREE_FOR_STURM = 40
_MOST_NESTED_SUMS = 3


def factor_sign(facts: Facts, factor: Term) -> Signs:
    """Try each rule that the effort allows, until one sign is left."""
    budget, key, memo = facts.budget, ("sign", factor), facts.memo
    result, tried = memo.get(key, (facts.known.get(factor, ANY), -1))
    if len(result) <= 1 or tried >= budget.effort or budget.depth > _DEEPEST:
        return result
    budget.spend(1 + len(factor.args) // 3)
    memo[key] = result, math.inf  # a question that leads back to itself learns nothing more
    budget.depth += 1
    try:
        for rule, cost in _RULES:
            if len(result) <= 1 or cost > budget.effort:
                break
            if rule is _by_sturm and facts.advice.is_hopeless(factor, facts.known):
                return result
            with suppress(TooHard), budget.at_effort(budget.effort - cost):
                result &= rule(facts, factor)
            memo[key] = result, math.inf
    except OutOfSteps:
        memo[key] = result, tried
        raise
    finally:
        budget.depth -= 1
    memo[key] = result, budget.effort
    return result


def _by_intervals(facts: Facts, polynomial: Term) -> Signs:
    """A constant lies in the interval that outward-rounded arithmetic gives for it."""
    return ANY if polynomial.free_symbols else signs_at(polynomial, {})


def _by_terms(facts: Facts, polynomial: Term) -> Signs:
    """A polynomial has the sign that its monomials share."""
    return by_shape(facts, polynomial, deep=False)


@lru_cache(maxsize=4096)
def _coefficients(polynomial: Term) -> Mapping[Term, Term]:
    return dict(polynomial.as_coefficients_dict())


def _by_assumption(facts: Facts, polynomial: Term) -> Signs:
    """A multiple of an assumption, plus something of known sign."""
    result = ANY
    mine = _coefficients(polynomial)
    for known, signs in list(facts.known.items()):
        if signs == NONZERO or not known.is_Add:
            continue
        theirs = _coefficients(known)
        monomials = [monomial for monomial in theirs if monomial != 1]
        if all(monomial in mine for monomial in monomials):
            ratios = {mine[monomial] / theirs[monomial] for monomial in monomials}
            if len(ratios) == 1:
                ratio = ratios.pop()
                rest = facts.sign(polynomial - ratio * known)
                result &= plus(times(sign_of(ratio), signs), rest)
                if len(result) <= 1:
                    break
    return result


def _by_sturm(facts: Facts, polynomial: Term) -> Signs:
    """Sturm's theorem: with no root between the bounds of its unknown, the sign is constant."""
    table = by_unknown(polynomial)
    if len(table) != 1:
        return ANY
    ((unknown, powers),) = table.items()
    if not 2 <= max(powers) <= _HIGHEST_DEGREE_FOR_STURM:
        return ANY
    low, high = (bound.value if bound else None for bound in _numeric_bounds(facts, unknown))
    exact = sp.Poly.from_dict({(k,): c for k, c in powers.items()}, sp.Symbol("x"))
    if (low is not None and high is not None and low > high) or exact.count_roots(low, high):
        return ANY
    return sign_of(exact.eval(next(end for end in (low, high, 0) if end is not None)))


def _numeric_bounds(facts: Facts, unknown: Term) -> tuple[Bound | None, Bound | None]:
    low, high = (
        next((bound for bound in side if bound.value.is_Rational), None)
        for side in bounds(facts, unknown)
    )
    return low, high


def _by_range(facts: Facts, polynomial: Term) -> Signs:
    """Bernstein's form in the first unknown that numbers bound. Its coefficients hold the rest."""
    for unknown, powers in by_unknown(polynomial).items():
        low, high = _numeric_bounds(facts, unknown)
        if (low or high) and max(powers) <= _HIGHEST_DEGREE:
            return _between(facts, powers, low, high)
    return ANY


def _by_tangent_of_log(facts: Facts, polynomial: Term) -> Signs:
    """1 − 1/u ≤ log u ≤ u − 1, with equality only at 1, once the logarithms are made into one."""
    if (joined := joined_logs(facts, polynomial)) is None:
        return ANY
    way, u, rest = joined
    forms = [(u, rest)]
    for factor in (unknown for unknown in by_unknown(polynomial) if isinstance(unknown, Exp)):
        # log u = log(u·e^a) − a
        forms += [(u * factor**k, rest - k * factor.args[0]) for k in (1, -1)]
    for u, rest in forms:
        for bound, side in ((u - 1, NEGATIVE), (1 - 1 / u, POSITIVE)):
            if simplified(bound + rest) == 0:
                return times(raised(facts.sign(u - 1), 2), times(side, frozenset({way})))
    return ANY


def _by_general_term(facts: Facts, polynomial: Term) -> Signs:
    """A sum has the sign that all of its terms share."""
    if polynomial.is_Add and len(facts.opened) < _MOST_NESTED_SUMS:
        for inner, body, _ in merged(facts, polynomial):
            each = inner.sign(body)
            if (result := plus(each, each)) != ANY:
                return result
    return ANY


def _by_bounds(facts: Facts, polynomial: Term) -> Signs:
    """Bernstein's form in an unknown that other terms bound, such as log t ≤ t − 1."""
    table, result = by_unknown(polynomial), ANY
    for unknown in sorted(table, key=lambda u: u.is_Symbol or isinstance(u, Member)):
        if (degree := max(table[unknown])) > _HIGHEST_DEGREE:
            continue
        lows, highs = bounds(facts, unknown)
        pairs: list[tuple[Bound | None, Bound | None]] = list(itertools.product(lows, highs))
        if degree == 1 or not pairs:
            pairs = [(low, None) for low in lows] + [(None, high) for high in highs] + pairs
        for low, high in pairs:
            if not all(bound.value.is_Rational for bound in (low, high) if bound):
                result &= _between(facts, table[unknown], low, high)
                if len(result) <= 1:
                    return result
    return result


def _between(facts: Facts, powers: dict[int, Term], low: Bound | None, high: Bound | None) -> Signs:
    """Bernstein's form: a polynomial, written in the distances of its unknown from its bounds.

    The distances are not negative, so if the coefficients share a sign, the polynomial has it.
    """
    facts.budget.spend()
    degree, start = max(powers), low or high
    if start is None:
        return ANY
    end = high if low else None
    step = end.value - start.value if end else 1 if low else -1

    def taylor(k: int) -> Term:
        shifted = (
            math.comb(m, k) * c * start.value ** (m - k) for m, c in powers.items() if m >= k
        )
        return step**k * sp.Add(*shifted)

    def coefficient(k: int) -> Term:
        if end is None:
            return taylor(k)
        return sp.Add(*(math.comb(degree - m, k - m) * taylor(m) for m in range(k + 1)))

    found: list[Signs] = []
    for k in reversed(range(degree + 1)):
        found.insert(0, by_factors(facts, coefficient(k)))
        if reduce(plus, found) == ANY or NONZERO in found:
            return ANY
    result = ZERO
    for k, signs in enumerate(found):
        # A coefficient counts in full where its product of distances cannot vanish.
        counts = (k == 0 or start.strict) and (k == degree or end is None or end.strict)
        result = plus(result, signs if counts else signs | ZERO)
    if end and 0 not in found[0] | found[-1]:  # the two distances are not both zero
        result -= ZERO
    return result


def _by_equivalent(facts: Facts, polynomial: Term) -> Signs:
    """An increasing function of both sides keeps the sign."""
    result = ANY
    for other in equivalents(facts, polynomial):
        result &= facts.sign(other)
        if len(result) <= 1:
            break
    return result


def _by_squares(facts: Facts, polynomial: Term) -> Signs:
    """In a·sqrt(u) + b, the term with the larger square decides."""
    for unknown, powers in by_unknown(polynomial).items():
        if unknown.is_Pow and unknown.exp == sp.S.Half and set(powers) == {0, 1}:
            larger = facts.sign((powers[1] * unknown) ** 2 - powers[0] ** 2)
            if is_one_sided(larger):
                winner = powers[1] * unknown if larger <= NONNEGATIVE else powers[0]
                return facts.sign(winner) | (larger & ZERO)
    return ANY


def _by_discriminant(facts: Facts, polynomial: Term) -> Signs:
    """4a(ax² + bx + c) = (2ax + b)² + (4ac − b²)."""
    for powers in by_unknown(polynomial).values():
        if set(powers) == {0, 1, 2} and (way := facts.direction(powers[2])):
            rest = facts.sign(4 * powers[2] * powers[0] - powers[1] ** 2)
            return times(frozenset({way}), plus(NONNEGATIVE, rest))
    return ANY


# With what each costs in effort: those that cost nothing lead only to smaller questions.
_RULES = (
    (_by_intervals, 0),
    (_by_terms, 0),
    (_by_assumption, 0),
    (_by_sturm, 0),
    (_by_tangent_of_log, 0),
    (_by_range, 0),
    (_by_general_term, 1),
    (_by_bounds, 1),
    (_by_equivalent, 1),
    (_by_squares, 1),
    (_by_discriminant, 1),
)
