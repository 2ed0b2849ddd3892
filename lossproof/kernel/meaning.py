"""What a tree means: a term or a formula, and the conditions under which it is defined.

The conditions come from the tree, since SymPy turns x/x into 1 as it builds it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Literal

import sympy as sp

from lossproof.kernel.derivatives import derivative
from lossproof.kernel.functions import (
    FUNCTIONS,
    PRIMITIVES,
    Function,
    entry,
    nonnegative,
    nonzero,
    positive,
    power_domain,
    power_smooth,
)
from lossproof.kernel.logic import (
    RELATIONS,
    TRUE,
    ZERO,
    Both,
    Either,
    Eventually,
    Every,
    Formula,
    OneOf,
    Sign,
    Tends,
    both,
    conjuncts,
    either,
    instance,
)
from lossproof.kernel.terms import (
    PI,
    Applied,
    Delta,
    E,
    Exp,
    Heaviside,
    Limit,
    Log,
    LogOrZero,
    Member,
    OutOfReach,
    Product,
    Smooth,
    Term,
    Total,
    Unknown,
    power,
    substitute,
)
from lossproof.syntax.declarations import Declarations
from lossproof.syntax.tree import Kind, Node, unsigned

Quality = Literal["defined", "smooth", "nonempty", "allowed", "best", "alike"]


@dataclass(frozen=True)
class Need:
    """A condition for a part of a line to have a value.

    One for being defined is also necessary. The others are only enough: x·abs(x) has a
    derivative at 0, though abs(x) has none.
    """

    formula: Formula
    part: Node
    quality: Quality = "defined"

    @property
    def necessary(self) -> bool:
        return self.quality == "defined"


class Meaning:
    """Translates expanded trees, and collects what they need, inner parts first.

    `empty` holds the last index minus the first, for each sum that is taken to be empty.
    """

    def __init__(
        self, declarations: Declarations | None = None, empty: frozenset[Term] = frozenset()
    ):
        self.declarations, self.empty = declarations or Declarations(), empty
        self.needs: list[Need] = []
        self.varying: list[Term] = []  # the variables of the derivatives around this place
        self.approaching: list[Term] = []  # and those of the limits

    def term(self, node: Node) -> Term:
        return entry(_KINDS, node.kind)(self, node)

    def formula(self, node: Node) -> Formula:
        return entry(_STATEMENTS, node.kind)(self, node)

    def terms(self, node: Node) -> list[Term]:
        return [self.term(arg) for arg in node.args]

    def need(self, node: Node, formula: Formula, quality: Quality = "defined") -> None:
        if formula != TRUE:
            self.needs.append(Need(formula, node, quality))

    @contextmanager
    def changing_needs(self, change: Callable[[Formula], Formula]) -> Iterator[None]:
        """Change each need that arises inside this block."""
        start = len(self.needs)
        yield
        self.needs[start:] = [replace(n, formula=change(n.formula)) for n in self.needs[start:]]

    def applied(self, node: Node, function: Function, *args: Term) -> Term:
        """A function's value, with the needs that its record gives."""
        self.need(node, function.domain(*args))
        if any(arg.has(*self.varying) for arg in args):
            for condition in conjuncts(function.smooth(*args)):
                # What does not move has no kink to pass, as in max(x + a, x + b).
                if not isinstance(condition, Sign) or condition.term.has(*self.varying):
                    self.need(node, condition, "smooth")
        return function.value(*args)


def _number(meaning: Meaning, node: Node) -> Term:
    return sp.Rational(*Fraction(node.text).as_integer_ratio())


def _name(meaning: Meaning, node: Node) -> Term:
    return E if node.text == "e" else sp.Symbol(node.text)


def _member(meaning: Meaning, node: Node) -> Term:
    return Member(sp.Symbol(node.text), *meaning.terms(node))


def _addition(meaning: Meaning, node: Node) -> Term:
    pairs = zip(node.text, meaning.terms(node), strict=True)
    return sp.Add(*(entry({"+": 1, "-": -1}, sign) * term for sign, term in pairs))


def _multiplication(meaning: Meaning, node: Node) -> Term:
    logs = [factor for factor in node.args if _is_logarithm(unsigned(factor))]
    if not (logs and meaning.declarations.zero_log_zero):
        return sp.Mul(*meaning.terms(node))
    weight = sp.Mul(*(meaning.term(factor) for factor in node.args if factor not in logs))
    return weight * sp.Mul(*(_weighted_logarithm(meaning, weight, log) for log in logs))


def _is_logarithm(node: Node) -> bool:
    return node.kind == Kind.CALL and node.text in ("log", "log2", "log10")


def _weighted_logarithm(meaning: Meaning, weight: Term, node: Node) -> Term:
    """The logarithm in t·log(u), which is 0 where t = 0 and u ≥ 0."""
    call = unsigned(node)
    u, *base = meaning.terms(call)
    meaning.need(call, either(positive(u), both(Sign(weight, ZERO), nonnegative(u))))
    if any(term.has(*meaning.varying) for term in (weight, u, *base)):
        meaning.need(call, positive(u), "smooth")
    scale = substitute(meaning.applied(call, FUNCTIONS[call.text], E, *base), {Log(E): sp.S.One})
    return (1 if call is node else -1) * scale * LogOrZero(u)


def _division(meaning: Meaning, node: Node) -> Term:
    top, bottom = meaning.terms(node)
    meaning.need(node, nonzero(bottom))
    return top / bottom


def _power(meaning: Meaning, node: Node) -> Term:
    base, exponent = meaning.terms(node)
    if base == E:
        return Exp(exponent)
    meaning.need(node, power_domain(base, exponent))
    meaning.need(node, power_smooth(base, exponent, *meaning.varying), "smooth")
    return power(base, exponent)


def _call(meaning: Meaning, node: Node) -> Term:
    return meaning.applied(node, entry(FUNCTIONS, node.text), *meaning.terms(node))


def _unknown_function(meaning: Meaning, node: Node) -> Term:
    """Only a smooth function has derivatives. Primes are read only if it has one argument."""
    name, arguments = node.text.rstrip("'"), meaning.terms(node)
    order, is_smooth = len(node.text) - len(name), name in meaning.declarations.smooth
    if order and not (is_smooth and len(arguments) == 1):
        raise Unknown(node)
    if not is_smooth and any(argument.has(*meaning.varying) for argument in arguments):
        raise OutOfReach("smooth", name)
    kind = Smooth if is_smooth else Applied
    return kind(sp.Symbol(name), *[order] * len(arguments), *arguments)


def _provided(meaning: Meaning, node: Node) -> Term:
    """A value that is defined only under conditions, as an entry is only inside its array."""
    value, *conditions = node.args
    for condition in conditions:
        meaning.need(node, meaning.formula(condition))
    return meaning.term(value)


def _derivative(meaning: Meaning, node: Node) -> Term:
    """The derivative in a fresh variable, with the point then put in for that variable."""
    body, variable, at = node.args
    if variable.kind == Kind.MEMBER and at.kind != Kind.NAME:
        raise Unknown(node)
    point = {sp.Symbol(variable.text): meaning.term(at)}
    # An outer derivative sees this variable move whenever the point does.
    meaning.varying.append(sp.Symbol(variable.text))
    with meaning.changing_needs(lambda formula: instance(formula, point)):
        slope = derivative(meaning.term(body), meaning.term(variable))
    meaning.varying.pop()
    return substitute(slope, point)


def _repeated(meaning: Meaning, node: Node) -> Term:
    """A sum or a product. Its terms must be defined at each index."""
    index, low, high = map(meaning.term, node.args[1:])
    kind, neutral = entry({Kind.SUM: (Total, sp.S.Zero), Kind.PROD: (Product, sp.S.One)}, node.kind)
    if high - low in meaning.empty:
        return neutral
    if not ((high - low).is_Integer and high - low >= 0):
        meaning.need(node, nonnegative(high - low), "nonempty")
    with meaning.changing_needs(lambda formula: Every(index, low, high, formula)):
        body = meaning.term(node.args[0])
        if kind is Product and body.has(*meaning.varying):
            meaning.need(node, nonzero(body), "smooth")  # the rule for it divides by each factor
    return kind.over(body, index, low, high)


def _indicator(meaning: Meaning, node: Node) -> Term:
    """1 where a statement holds, and otherwise 0."""

    def of(formula: Formula) -> Term:
        match formula:
            case Sign(term, signs):
                above, zero = (
                    meaning.applied(node, PRIMITIVES[f], term) for f in (Heaviside, Delta)
                )
                each = {1: above, 0: zero, -1: 1 - above - zero}
                return sp.Add(*(each[sign] for sign in signs))
            case OneOf():
                return of(formula.cases())
            case Both(parts):
                return sp.Mul(*map(of, parts))
            case Either(parts):
                return 1 - sp.Mul(*(1 - of(part) for part in parts))
        raise Unknown(formula)

    return of(meaning.formula(node.args[0]))


def _limit(meaning: Meaning, node: Node) -> Term:
    sides = _approaches(meaning, node)
    meaning.need(node, _tends(sides, 0))
    return sides[0]


def _approaches(meaning: Meaning, node: Node) -> list[Term]:
    """A limit from each of its sides, as one in which the variable grows without bound."""
    body, variable, point = node.args
    u = sp.Symbol(variable.text)
    if unsigned(point).kind == Kind.INFINITY:
        paths = [-u if point.kind == Kind.NEG else u]
    else:
        start = meaning.term(point)
        paths = [start + way / u for way in entry({"+": [1], "-": [-1], "": [1, -1]}, node.text)]

    def near(formula: Formula) -> Formula:
        return both(*(Eventually(u, instance(formula, {u: path})) for path in paths))

    meaning.approaching.append(u)
    with meaning.changing_needs(near):
        term = meaning.term(body)
    meaning.approaching.pop()
    if any(part.has(*meaning.varying) for part in (term, *paths)):
        raise Unknown(node)  # a derivative would need the limit at other points too
    return [Limit.over(substitute(term, {u: path}), u) for path in paths]


def _tends(sides: list[Term], way: int) -> Formula:
    """From each side it goes to +∞ (if `way` is 1), to −∞ (−1), or to one number (0)."""
    agree = (Sign(sides[0] - other, ZERO) for other in sides[1:] if way == 0)
    return both(*(Tends(side, way) for side in sides), *agree)


def compared(
    first: Meaning, left: Node, relation: str, second: Meaning, right: Node
) -> tuple[Formula, tuple[Term, ...]]:
    """A comparison, and its two values. Only in an equation may a limit be infinite."""
    if relation == "=" and unsigned(left).kind == Kind.LIMIT:
        way = -1 if left.kind == Kind.NEG else 1
        if unsigned(right).kind == Kind.INFINITY:
            way *= -1 if right.kind == Kind.NEG else 1
            return _tends(_approaches(first, unsigned(left)), way), ()
        if unsigned(right).kind == Kind.LIMIT:
            other = -1 if right.kind == Kind.NEG else 1
            a, b = _approaches(first, unsigned(left)), _approaches(second, unsigned(right))
            finite = both(_tends(a, 0), _tends(b, 0), Sign(way * a[0] - other * b[0], ZERO))
            infinite = (both(_tends(a, way * to), _tends(b, other * to)) for to in (1, -1))
            return either(finite, *infinite), ()
    sides = first.term(left), second.term(right)
    if relation != "~=":
        return Sign(sides[0] - sides[1], entry(RELATIONS, relation)), sides
    if unsigned(right).kind != Kind.NUMBER:
        raise Unknown(right)
    # A rounded number is within half a unit of its last digit.
    half = sp.Integer(10) ** Decimal(unsigned(right).text).as_tuple().exponent / 2
    error = sides[0] - sides[1]
    return both(nonnegative(half + error), nonnegative(half - error)), sides


def _comparison(meaning: Meaning, node: Node) -> Formula:
    links = zip(node.args, node.text.split(), node.args[1:], strict=False)
    return both(*(compared(meaning, a, relation, meaning, b)[0] for a, relation, b in links))


def _membership(meaning: Meaning, node: Node) -> Formula:
    element, *values = meaning.terms(node)
    return OneOf(element, tuple(values))


def _for_all(meaning: Meaning, node: Node) -> Formula:
    index, low, high = map(meaning.term, node.args[1:])
    with meaning.changing_needs(lambda formula: Every(index, low, high, formula)):
        return Every(index, low, high, meaning.formula(node.args[0]))


_KINDS: dict[Kind, Callable[[Meaning, Node], Term]] = {
    Kind.NUMBER: _number,
    Kind.NAME: _name,
    Kind.PI: lambda meaning, node: PI,
    Kind.MEMBER: _member,
    Kind.NEG: lambda meaning, node: -meaning.term(node.args[0]),
    Kind.ADD: _addition,
    Kind.MUL: _multiplication,
    Kind.DIV: _division,
    Kind.POW: _power,
    Kind.CALL: _call,
    Kind.APPLY: _unknown_function,
    Kind.PROVIDED: _provided,
    Kind.DIFF: _derivative,
    Kind.SUM: _repeated,
    Kind.PROD: _repeated,
    Kind.IND: _indicator,
    Kind.LIMIT: _limit,
}
_STATEMENTS: dict[Kind, Callable[[Meaning, Node], Formula]] = {
    Kind.COMPARE: _comparison,
    Kind.IN: _membership,
    Kind.AND: lambda meaning, node: Both(tuple(map(meaning.formula, node.args))),
    Kind.OR: lambda meaning, node: Either(tuple(map(meaning.formula, node.args))),
    Kind.FORALL: _for_all,
}
