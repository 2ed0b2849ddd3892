"""What the words before a formula imply. In "Simplifying gives A = B", A is an earlier value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from lossproof.implied.claim import Implied, isolates
from lossproof.syntax.draft import names_in
from lossproof.syntax.problem import Line, Problem, links_of
from lossproof.syntax.tree import ARROWS, DERIVATIVES, ZERO, Kind, Node, equation

_NAMED = (Kind.NAME, Kind.MEMBER, Kind.APPLY, Kind.EXPECT)
_DIFFERENTIATES = re.compile("(?i)differentiat|derivative|gradient")
_NEW = "a new calculation"
_MOST_COMPARED = 6  # earlier values, and letters to differentiate by


def about_start(
    chain: list[Line], earlier: list[list[Line]], problem: Problem
) -> Iterator[Implied]:
    first = chain[0]
    if not _is_solving(chain):
        if earlier and _is_solving(earlier[-1]):
            yield from _answer(earlier[-1][-1], first, problem)
        else:
            yield from _from_earlier(chain, earlier, problem)
        return
    yield from _answer(chain[-2], chain[-1], problem)
    if _DIFFERENTIATES.search(_words(first, problem)) and first.node.args[-1] == ZERO:
        yield from _from_earlier([first], earlier, problem)
    if _DIFFERENTIATES.search(_words(chain[1], problem)) and first.node.args[0].kind == Kind.APPLY:
        yield from _from_earlier(chain[1:2], [[first]], problem)  # after f(x) = …, taken as given


def _words(line: Line, problem: Problem) -> str:
    return dict(problem.notes.leads).get(line.number, "")


def _is_solving(chain: list[Line]) -> bool:
    return bool(chain[1:]) and chain[1].relation in ARROWS


def _from_earlier(
    chain: list[Line], earlier: list[list[Line]], problem: Problem
) -> Iterator[Implied]:
    """That the first side of a chain is one of the earlier results, or the derivative of one."""
    words, links = _words(chain[0], problem), links_of(chain)
    if not (words and links):
        return
    start, defined = links[0][0].node, {head.text for head, _ in problem.definitions}
    is_named = start.kind in _NAMED or defined & {start.text, *names_in(start)}
    if is_named or any(part.kind in DERIVATIVES for part in start.walk()):
        return
    worked_out = list(filter(None, map(links_of, earlier)))
    results = [other[-1][1].node for other in worked_out]
    if _DIFFERENTIATES.search(words) or re.match(r"\w+ing\b", words):
        results = [body for _, body in problem.definitions] + results
    results = results[-_MOST_COMPARED:]
    sides = (side.node for other in worked_out for link in other for side in link)
    if not results or {*start.walk()} & {*results, *(side for side in sides if side.args)}:
        return  # It builds on an earlier value.
    if _DIFFERENTIATES.search(words):
        letters = sorted(problem.expand(start).free_names() - {"e"})[:_MOST_COMPARED]
        results += [Node(Kind.DIFF, "", (r, Node(Kind.NAME, x))) for r in results for x in letters]
    message = f"`{start}` does not come from the lines before it."
    lines = (Line(chain[0].number, "", equation(start, r), "", if_false=message) for r in results)
    *others, claim = (replace(problem, lines=(line,)) for line in lines)
    question = f"is `{start}` meant to come from the lines before it?"
    yield Implied(claim, question, _NEW, excuses=tuple(others))


def _answer(reached: Line, line: Line, problem: Problem) -> Iterator[Implied]:
    """After 3 = 10p, "The answer is 10/3 ≈ 3.33" gives the value of p."""
    words = _words(line, problem)
    is_answer = "answer" in words.lower() or (words and isolates(reached.node))
    if not is_answer or names_in(line.node) - {"e"}:
        return
    unknowns = problem.expand(reached.node).free_names() - {"e"}
    if len(unknowns) == 1:
        value = line.node.args[0] if line.node.kind == Kind.COMPARE else line.node
        answer = Line(line.number, "=>", equation(Node(Kind.NAME, min(unknowns)), value), "")
        claim = replace(problem, lines=(replace(reached, relation=""), answer))
        yield Implied(claim, f"is `{value}` meant to be the value of `{min(unknowns)}`?", _NEW)
