"""Exact algebra on terms, with every atom treated as an unknown of its own.

What holds for independent unknowns holds for any values of them, so this is always sound.
"""

from __future__ import annotations

import math
from functools import lru_cache

import sympy as sp
from sympy.core.random import rng
from sympy.polys.rings import PolyRing

from lossproof.kernel.terms import (
    Abs,
    Atom,
    Cos,
    Delta,
    Heaviside,
    Power,
    Sin,
    Term,
    TooHard,
    Unknown,
    ordered,
)

_MOST_PRODUCTS = 400_000
_MOST_TO_FACTOR = 400  # terms
_HIGHEST_DEGREE = 60
_HIGHEST_DEGREE_TO_CANCEL = 2_000
_SMALL_PRIMES = tuple(sp.primerange(2_000))


@lru_cache(maxsize=1024)
def primes(number: int) -> dict[int, int]:
    """The factors of a positive integer, with their exponents. The last may be composite."""
    found: dict[int, int] = {}
    for prime in _SMALL_PRIMES:
        if number == 1:
            return found
        if number % prime == 0:
            found[prime] = sp.multiplicity(prime, number)
            number //= prime ** found[prime]
    count = 1
    for order in (2, 3, 5):
        while number > 1 and (root := sp.integer_nthroot(number, order))[1]:
            number, count = root[0], count * order
    return found | {number: count} if number > 1 else found


@lru_cache(maxsize=64)
def _ring_in(unknowns: int) -> PolyRing:
    return PolyRing([f"x{k}" for k in range(unknowns)], sp.ZZ)


class _Ring:
    """Writes a term as a quotient of two polynomials in its atoms and roots."""

    def __init__(self, term: Term):
        self.orders: dict[Term, int] = {}
        self._collect(term)
        bases = ordered(self.orders)
        self.generators = [base ** sp.Rational(1, self.orders[base]) for base in bases]
        self.ring = _ring_in(len(bases) or 1)
        self.unknown = dict(zip(bases, self.ring.gens, strict=False))
        self.top, self.bottom = self._quotient(term)

    def _collect(self, term: Term, order: int = 1) -> None:
        """Find the unknowns, and for each the order of root from which its powers are made."""
        if term.is_Pow and term.exp.is_Rational:
            if _has_square(term.base) and term.exp.is_Integer and abs(term.exp) > 1:
                self._collect(_square(term.base))
            self._collect(term.base, term.exp.q)
            if order > 1:
                self.orders[term] = math.lcm(self.orders.get(term, 1), order)
        elif order > 1 and term.is_Rational:
            if not term.is_Integer or term < 0:
                raise TooHard
            for prime in map(sp.Integer, primes(term.p)):
                self.orders[prime] = math.lcm(self.orders.get(prime, 1), order)
        elif term.is_Symbol or isinstance(term, Atom):
            self.orders[term] = math.lcm(self.orders.get(term, 1), order)
        elif term.is_Add or term.is_Mul:
            if order > 1:
                self.orders[term] = math.lcm(self.orders.get(term, 1), order)
            for arg in term.args:
                self._collect(arg)
        elif not term.is_Rational:
            raise Unknown(term)

    def _quotient(self, term: Term) -> tuple[Term, Term]:
        one = self.ring.one
        if term.is_Rational:
            return one * term.p, one * term.q
        if term.is_Add or term.is_Mul:
            top, bottom = self._quotient(term.args[0])
            for arg in term.args[1:]:
                a, b = self._quotient(arg)
                if term.is_Mul:
                    top, bottom = _product(top, a), _product(bottom, b)
                elif b == bottom:
                    top += a
                else:
                    mine, its = bottom.cofactors(b)[1:] if _can_cancel(bottom, b) else (bottom, b)
                    top, bottom = _product(top, its) + _product(a, mine), _product(bottom, its)
            return top, bottom
        base, exponent = term.args if term.is_Pow else (term, sp.S.One)
        if _has_square(base) and exponent.is_Integer and abs(exponent) > 1:
            top, bottom = self._raised(*self._quotient(_square(base)), exponent.p // 2)
            return top * self.unknown[base] ** (self.orders[base] * (exponent.p % 2)), bottom
        if base.is_Symbol or isinstance(base, Atom):
            return self._raised(self.unknown[base], one, int(exponent * self.orders[base]))
        whole, rest = divmod(exponent.p, exponent.q)
        top, bottom = self._raised(*self._quotient(base), whole)
        if rest:
            roots = primes(base.p) if base.is_Integer else {base: 1}
            for root, count in roots.items():
                top *= self.unknown[root] ** (count * rest * self.orders[root] // exponent.q)
        return top, bottom

    def _raised(self, top: Term, bottom: Term, exponent: int) -> tuple[Term, Term]:
        if exponent < 0:
            top, bottom, exponent = bottom, top, -exponent
        if not bottom:
            raise TooHard
        if exponent == 0:
            return self.ring.one, self.ring.one
        longest = max(len(top), len(bottom))
        if longest > 1 and (exponent > 2_000 or math.comb(longest + exponent - 1, exponent) > 2e4):
            raise TooHard
        return top**exponent, bottom**exponent

    def term(self, polynomial: Term) -> Term:
        """A polynomial of this ring, as a term again."""
        return sp.Add(
            *(
                sp.Mul(int(c), *(g**k for g, k in zip(self.generators, powers, strict=False) if k))
                for powers, c in polynomial.items()
            )
        )


# The squares that can be written without squaring the atom.
_SQUARES = {
    Cos: lambda x: 1 - Sin(x) ** 2,
    Abs: lambda x: x**2,
    Delta: Delta,
    Heaviside: Heaviside,
}


def _has_square(atom: Term) -> bool:
    return type(atom) in _SQUARES or (isinstance(atom, Power) and atom.args[1] == sp.S.Half)


def _square(atom: Term) -> Term:
    return atom.args[0] if isinstance(atom, Power) else _SQUARES[type(atom)](atom.args[0])


def _can_cancel(a: Term, b: Term) -> bool:
    """A greatest common divisor takes too long at a high degree."""
    return max(*a.degrees(), *b.degrees()) < _HIGHEST_DEGREE_TO_CANCEL


def _product(a: Term, b: Term) -> Term:
    if len(a) * len(b) > _MOST_PRODUCTS:
        raise TooHard
    return a * b


@lru_cache(maxsize=8192)
def quotient(term: Term) -> tuple[Term, Term]:
    """Numerator and denominator in lowest terms, expanded.

    The denominator divides a product of the term's own, so it is not zero where the term is
    defined.
    """
    for _ in range(4):
        ring = _Ring(term)
        pair = ring.top, ring.bottom
        top, bottom = map(ring.term, ring.top.cancel(ring.bottom) if _can_cancel(*pair) else pair)
        if bottom == 0:
            raise TooHard
        # Multiplying out can make the square of a root or a cosine, which reduces further.
        if top / bottom == term or not any(g.is_Pow or _has_square(g) for g in ring.generators):
            break
        term = top / bottom
    return top, bottom


def simplified(term: Term) -> Term:
    """The term as one quotient in lowest terms."""
    if term.is_Rational or term.is_Symbol or isinstance(term, Atom):
        return term
    top, bottom = quotient(term)
    return top / bottom


@lru_cache(maxsize=8192)
def factored(term: Term) -> tuple[Term, tuple[tuple[Term, int], ...]]:
    """A rational number, and polynomial factors with exponents (negative in the denominator)."""
    if term.is_Rational:
        return term, ()
    constant, found = sp.S.One, []
    for side, direction in zip(quotient(term), (1, -1), strict=True):
        ring = _Ring(side)
        for polynomial, way in ((ring.top, direction), (ring.bottom, -direction)):
            content, factors = _factors(polynomial)
            constant *= sp.Integer(int(content)) ** way
            found += [(ring.term(factor), way * count) for factor, count in factors]
    return constant, tuple(found)


def _factors(polynomial: Term) -> tuple[int, list[tuple[Term, int]]]:
    """Its content and its factors. One that is too large to factor is left whole."""
    if polynomial.is_ground:
        return polynomial.LC, []
    ring = polynomial.ring
    lowest = tuple(map(min, zip(*polynomial, strict=True)))
    found = [(unknown, count) for unknown, count in zip(ring.gens, lowest, strict=True) if count]
    content, rest = polynomial.quo_term((lowest, ring.domain.one)).primitive()
    if rest.LC < 0:
        content, rest = -content, -rest
    if rest.is_ground:
        return content, found
    if rest.is_linear or len(rest) > _MOST_TO_FACTOR or max(rest.degrees()) > _HIGHEST_DEGREE:
        return content, [*found, (rest, 1)]
    # SymPy factors at random points. They do not change the result, but do change the time.
    state = rng.getstate()
    rng.seed(0)
    try:
        unit, factors = rest.factor_list()
    finally:
        rng.setstate(state)
    return content * unit, found + factors


@lru_cache(maxsize=8192)
def by_unknown(polynomial: Term) -> dict[Term, dict[int, Term]]:
    """For each unknown that occurs, the coefficient of each of its powers."""
    ring = _Ring(polynomial)
    if not ring.bottom.is_ground:
        return {}
    table = {}
    for place, generator in enumerate(ring.generators):
        degrees = sorted({powers[place] for powers in ring.top})
        if any(degrees):
            table[generator] = {
                k: ring.term(ring.top.coeff_wrt(place, k)) / int(ring.bottom.LC) for k in degrees
            }
    return table


def linear(polynomial: Term, unknown: Term) -> tuple[Term, Term] | None:
    """(a, b), if the polynomial is a*unknown + b."""
    powers = by_unknown(polynomial).get(unknown)
    return (powers[1], powers.get(0, sp.S.Zero)) if powers and max(powers) == 1 else None
