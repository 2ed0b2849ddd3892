"""The values that a rounded decimal may stand for: the parts of a text that do not vary."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from mpmath import mpf

from lossproof.rounding.numbers import Numbers, is_same
from lossproof.syntax.problem import Problem
from lossproof.syntax.tree import EULER, FUNCTIONS, ONE, STATEMENTS, Kind, Node, signed, unsigned

_ARITHMETIC = (Kind.NUMBER, Kind.NAME, Kind.PI, Kind.NEG, Kind.ADD, Kind.MUL, Kind.DIV, Kind.POW)
_MOST_TRIED = 200


def constants(
    problem: Problem, here: Numbers, there: Numbers, roots: list[Node]
) -> dict[Node, mpf]:
    """Each value once and with a positive sign, in the order of the formulas that hold them."""
    parts = [part for root in roots for part in _parts(root, problem)]
    candidates = dict.fromkeys([*parts, *(value for part in parts for value in _looked_up(part))])
    known: dict[Node, mpf] = {}
    for node in itertools.islice(candidates, _MOST_TRIED):
        value = here.of(node)
        is_known = any(is_same(abs(value), other) for other in known.values())
        if value and is_same(value, there.of(node)) and not is_known:
            known[signed("+" if value > 0 else "-", node)] = abs(value)
    return known


def _parts(root: Node, problem: Problem) -> Iterator[Node]:
    """A value itself, and the arithmetic in it and in the definitions that it uses."""
    if root.kind not in STATEMENTS:
        yield root
    for part in problem.expand(root).walk():
        if all(map(_is_arithmetic, part.walk())):
            yield part


def _is_arithmetic(node: Node) -> bool:
    is_bound = "'" in node.text
    return (
        node.text in FUNCTIONS
        if node.kind == Kind.CALL
        else node.kind in _ARITHMETIC and not is_bound
    )


def _looked_up(part: Node) -> Iterator[Node]:
    """What a calculator or a table gives on the way to this value."""
    if part.kind == Kind.NUMBER:
        yield from (Node(Kind.CALL, log, (part,)) for log in ("log", "log2"))
    elif part.kind == Kind.CALL and part.text == "sigmoid":
        for sign in "-+":
            yield (power := Node(Kind.POW, "", (EULER, signed(sign, part.args[0]))))
            yield Node(Kind.ADD, "++", (ONE, power))
        yield Node(Kind.ADD, "+-", (ONE, part))
    elif part.kind == Kind.CALL and part.text == "logit":
        chances = part.args[0], Node(Kind.ADD, "+-", (ONE, part.args[0]))
        yield from (Node(Kind.DIV, "", chances), *(Node(Kind.CALL, "log", (p,)) for p in chances))
    elif part.kind == Kind.DIV:
        top, bottom = unsigned(part.args[0]), part.args[1]
        terms = top.args if top.kind == Kind.ADD else ()
        yield from (Node(Kind.DIV, "", (term, bottom)) for term in (ONE, *terms))
    elif part.kind == Kind.CALL and part.text.startswith("log"):
        yield Node(Kind.CALL, "log", part.args[:1])
        yield from (Node(Kind.CALL, "log", (Node(Kind.NUMBER, n),)) for n in ("2", "3", "5", "10"))
