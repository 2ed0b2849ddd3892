"""Derivatives that the steps would check at one point only, where a wrong one is often right."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

from lossproof.syntax.draft import Draft, names_in
from lossproof.syntax.errors import Place
from lossproof.syntax.problem import Doubt, Line, Problem, chains_of
from lossproof.syntax.source import AS_WRITTEN, ONLY_HERE
from lossproof.syntax.tree import ARROWS, DERIVATIVES, Kind, Node, equation


def general_claims(problem: Problem, draft: Draft) -> Iterator[tuple[Problem, Doubt]]:
    """Each such derivative as a claim for all values, with the question to ask if that is false."""
    source = draft.roles.source
    for line, sides in _equations(problem):
        for derivative, formula in (sides, sides[::-1]):
            variable = _variable(derivative, formula, draft)
            if not variable or source.has_reason(line.number, ONLY_HERE):
                continue
            general = _without_value(problem, variable)
            if line.relation in ARROWS or general != problem:
                answers = {f"For every {variable}": AS_WRITTEN, f"Only at this {variable}": ONLY_HERE}
                fixes = tuple(
                    source.edited(label, [source.with_reason(line.number, words)])
                    for label, words in answers.items()
                )
                question = f"is `{formula}` meant to be the derivative for every `{variable}`?"
                claim = Line(line.number, "", equation(derivative, formula), "")
                yield replace(general, lines=(claim,)), Doubt(question, fixes, Place(line.number))


def _equations(problem: Problem) -> Iterator[tuple[Line, tuple[Node, Node]]]:
    """The two sides of each = that is checked. The start of a chain with arrows is not."""
    for first, *rest in chains_of(problem.lines):
        for line in rest if rest and rest[0].relation in ARROWS else (first,):
            for node in (node for node in line.node.walk() if node.kind == Kind.COMPARE):
                links = zip(node.text.split(), itertools.pairwise(node.args), strict=True)
                yield from ((line, sides) for relation, sides in links if relation == "=")
        for before, line in itertools.pairwise([first, *rest]):
            if line.relation == "=":
                last = before.node.args[-1] if before.node.kind == Kind.COMPARE else before.node
                yield line, (last, line.node)


def _variable(derivative: Node, formula: Node, draft: Draft) -> str:
    """The variable, if a derivative is worked out as a formula in it. r''(ĉ) is about one point."""
    if derivative.kind not in DERIVATIVES or any(n.kind in DERIVATIVES for n in formula.walk()):
        return ""
    variable = derivative.args[1]
    known = draft.reached(derivative) | draft.defined_names()
    is_formula = variable.text in draft.reached(formula) and names_in(formula) <= known
    return variable.text if is_formula and not variable.look else ""


def _without_value(problem: Problem, variable: str) -> Problem:
    """Without what gives the variable a value, or a few: x = 3, x := 3 or x in {-1, 1}."""
    letter = Node(Kind.NAME, variable)

    def gives_value(node: Node) -> bool:
        is_equation = node.kind == Kind.COMPARE and node.text == "="
        is_list = node.kind in (Kind.OR, Kind.AND) and any(map(gives_value, node.args))
        return is_list or (letter in node.args and (is_equation or node.kind == Kind.IN))

    return replace(
        problem,
        assumptions=tuple(a for a in problem.assumptions if not gives_value(a.node)),
        definitions=tuple(d for d in problem.definitions if d[0] != letter or names_in(d[1])),
    )
