"""What the words before a chain imply. In "Simplifying gives A = B", A is an earlier value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from lossproof.implied.claim import Implied
from lossproof.syntax.draft import names_in
from lossproof.syntax.problem import Line, Problem, links_of
from lossproof.syntax.tree import ARROWS, DERIVATIVES, Kind, Node, equation

_NAMED = (Kind.NAME, Kind.MEMBER, Kind.APPLY, Kind.EXPECT, *DERIVATIVES)
_NEW = "a new calculation"
_MOST_COMPARED = 6  # earlier values


def about_start(
    chain: list[Line], earlier: list[list[Line]], problem: Problem
) -> Iterator[Implied]:
    words = dict(problem.notes.leads).get(chain[0].number)
    if _is_solving(chain):
        yield from _answer(chain[-2], chain[-1], problem)
    if not words or _is_solving(chain) or not (links := links_of(chain)):
        return
    start, defined = links[0][0].node, {head.text for head, _ in problem.definitions}
    if (
        start.kind in _NAMED
        or start.text in defined
        or any(n.kind in DERIVATIVES for n in start.walk())
    ):
        return
    if earlier and _is_solving(earlier[-1]):
        yield from _answer(earlier[-1][-1], chain[0], problem)
        return
    values = [links_of(other)[-1][1].node for other in earlier[-_MOST_COMPARED:] if links_of(other)]
    is_derivative = re.search("(?i)differentiat|derivative|gradient", words)
    if is_derivative or re.match(r"\w+ing\b", words):
        values = [body for _, body in problem.definitions[-_MOST_COMPARED:]] + values
    sides = (side.node for other in earlier for link in links_of(other) for side in link)
    if not values or {*start.walk()} & {*values, *(side for side in sides if side.args)}:
        return  # It builds on an earlier value.
    if is_derivative:
        letters = [Node(Kind.NAME, name) for name in sorted(problem.expand(start).free_names())]
        values += [Node(Kind.DIFF, "", (v, x)) for v in values for x in letters[:_MOST_COMPARED]]
    message = f"`{start}` does not come from the lines before it."
    *others, claim = (
        replace(
            problem, lines=(Line(chain[0].number, "", equation(start, v), "", if_false=message),)
        )
        for v in values
    )
    question = f"is `{start}` meant to come from the lines before it?"
    yield Implied(claim, question, _NEW, excuses=tuple(others))


def _is_solving(chain: list[Line]) -> bool:
    return bool(chain[1:]) and chain[1].relation in ARROWS


def _answer(reached: Line, line: Line, problem: Problem) -> Iterator[Implied]:
    """After 3 = 10p, "The answer is 10/3 ≈ 3.33" gives the value of p."""
    words = dict(problem.notes.leads).get(line.number, "")
    if "answer" not in words.lower() or names_in(line.node) - {"e"}:
        return
    unknowns = problem.expand(reached.node).free_names() - {"e"}
    if len(unknowns) == 1:
        value = line.node.args[0] if line.node.kind == Kind.COMPARE else line.node
        answer = Line(line.number, "=>", equation(Node(Kind.NAME, min(unknowns)), value), "")
        claim = replace(problem, lines=(replace(reached, relation=""), answer))
        yield Implied(claim, f"is `{value}` meant to be the value of `{min(unknowns)}`?", _NEW)
