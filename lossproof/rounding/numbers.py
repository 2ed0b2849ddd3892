"""The values of formulas at one point, and how far rounding can move them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import count

from mpmath import isfinite, mpf, nan

from lossproof.syntax.problem import Problem
from lossproof.syntax.tree import Kind, Node, half_unit
from lossproof.veto.numbers import Unsure
from lossproof.veto.point import Point
from lossproof.veto.sampling import settle
from lossproof.veto.setting import Setting

DIGITS = 40
_TRIES, _OPERATIONS = 8, 5_000


class Numbers:
    """A point that meets the assumptions, if one is found. The value of an array is NaN."""

    def __init__(self, problem: Problem, seed: int = 0, values: Mapping[str, mpf] | None = None):
        for turn in range(_TRIES):
            self.point = Point(Setting(problem), seed + 12 * turn)
            self.point.values.update({(name, ()): x for name, x in (values or {}).items()})
            with suppress(Unsure, NotImplementedError):
                settle(self.point, None)
                break

    def of(self, node: Node) -> mpf:
        self.point.deadline = self.point.setting.spent + _OPERATIONS
        with suppress(Unsure, NotImplementedError):
            if isinstance(value := self.point.value(node, {}), mpf) and isfinite(value):
                return value
        return nan

    def play(self, node: Node, rounded: Collection[Node]) -> mpf:
        """How far the value can move if each of these numerals is off by half a unit."""
        moves = (
            {place: Node(Kind.ADD, "++", (numeral, Node(Kind.NUMBER, str(half_unit(numeral)))))}
            for place, numeral in enumerate(numerals(node))
            if numeral in rounded
        )
        return sum((abs(self.of(replaced(node, move)) - self.of(node)) for move in moves), mpf(0))


def numerals(node: Node) -> list[Node]:
    return [part for part in node.walk() if part.kind == Kind.NUMBER]


def decimals(node: Node) -> Iterator[Node]:
    return (numeral for numeral in numerals(node) if not numeral.text.isdigit())


def replaced(node: Node, new: Mapping[int, Node]) -> Node:
    """The formula with the numerals at some places replaced. They count in reading order."""
    places = count()

    def visit(part: Node) -> Node:
        if part.kind == Kind.NUMBER:
            return new.get(next(places), part)
        return Node(part.kind, part.text, tuple(map(visit, part.args)), part.look)

    return visit(node)


def rounds(numeral: Node, value: mpf) -> bool:
    error = abs(abs(value) - mpf(numeral.text))
    return bool(error <= mpf(str(half_unit(numeral))) * (1 + mpf(10) ** -20))


def is_exact(numeral: Node, value: mpf) -> bool:
    return is_same(abs(value), mpf(numeral.text))


def is_same(a: mpf, b: mpf) -> bool:
    return bool(abs(a - b) <= 1e-20 * max(abs(a), abs(b), 1e-10))
