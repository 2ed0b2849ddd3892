"""What the start of a chain implies. In "Simplifying gives A = B", A is an earlier value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from lossproof.implied.claim import Implied, is_solved, isolates
from lossproof.syntax.draft import names_in
from lossproof.syntax.names import LOG_LIKELIHOODS
from lossproof.syntax.problem import Line, Problem, links_of
from lossproof.syntax.statements import has_side
from lossproof.syntax.tree import ARROWS, DERIVATIVES, ZERO, Kind, Node, equation, unsigned
from lossproof.syntax.vocabulary import DIFFERENTIATES, TAKES_LOGS, TIES_TO_A_VALUE

_NAMED = (Kind.NAME, Kind.MEMBER, Kind.APPLY, Kind.EXPECT)
_NEW = "a new calculation"
_MOST_COMPARED = 6  # earlier values, and letters to differentiate by


def about_start(
    chain: list[Line], earlier: list[list[Line]], problem: Problem
) -> Iterator[Implied]:
    first = chain[0]
    if not _is_solving(chain):
        if earlier and _is_solving(earlier[-1]):
            yield from _answer(earlier[-1], first, problem)
        elif TIES_TO_A_VALUE.match(_words(first, problem)) or _finishes(chain, earlier, problem):
            yield from _from_earlier(chain, earlier, problem)
        return
    yield from _law(chain, problem)
    yield from _answer(chain[:-1], chain[-1], problem)
    if DIFFERENTIATES.match(_words(first, problem)) and first.node.args[-1] == ZERO:
        yield from _from_earlier([first], earlier, problem)
    if DIFFERENTIATES.match(_words(chain[1], problem)) and first.node.args[0].kind == Kind.APPLY:
        yield from _from_earlier(chain[1:2], [[first]], problem)  # after f(x) = …, taken as given


def about_definitions(problem: Problem) -> Iterator[Implied]:
    """In "Taking logs, l(p) = …", a new name is given to what comes from an earlier formula."""
    for place, line in enumerate(problem.notes.defined):
        (head, body), words = line.node.args[:2], _words(line, problem)
        later = {other.node.args[0] for other in problem.notes.defined[place:]}
        earlier = {name: value for name, value in problem.definitions if name not in later}
        if TAKES_LOGS.search(words) or head.text in LOG_LIKELIHOODS:
            products = (v for name, v in earlier.items() if name.text == "L" or words)
            logs = [Node(Kind.CALL, "log", (v,)) for v in products if _may_be_likelihood(v)]
            results = [*(Node(Kind.NEG, "", (log,)) for log in logs), *logs]
            yield from _one_of(body, results, line, problem)
        elif DIFFERENTIATES.match(words) or _is_partial(head, earlier):
            yield from _one_of(body, _derivatives([*earlier.values()], problem), line, problem)


def _words(line: Line, problem: Problem) -> str:
    return dict(problem.notes.leads).get(line.number, "")


def _is_solving(chain: list[Line]) -> bool:
    return bool(chain[1:]) and chain[1].relation in ARROWS


def _is_partial(head: Node, earlier: dict[Node, Node]) -> bool:
    """Whether it is f_x, for a formula f in x."""
    return any(head.text == f"{f.text}_{x}" for f, body in earlier.items() for x in names_in(body))


def _may_be_likelihood(node: Node) -> bool:
    has_log = any(part.text.startswith("log") for part in node.walk())
    return node.kind in (Kind.MUL, Kind.DIV, Kind.POW, Kind.PROD, Kind.CALL) and not has_log


def _law(chain: list[Line], problem: Problem) -> Iterator[Implied]:
    """An equation such as log(a + b) = log a + log b is meant as a law, unless it is solved."""
    first = chain[0]
    if not first.supposing or first.node.text not in ("=", "<=", ">="):
        return
    left, right = first.node.args
    if any(has_side(line.node, (Kind.NAME, Kind.MEMBER)) for line in chain[1:]):
        return
    has_rule = any(part.kind in (Kind.CALL, Kind.EXPECT, Kind.SUM) for part in left.walk())
    has_rule |= left.kind == Kind.POW and any(part.args for part in left.args)
    laws = {name for node in problem.declarations.formulas() for name in names_in(node)}
    laws |= {variable.name for variable in problem.declarations.random if variable.law != "any"}
    is_alike = names_in(left) - laws == names_in(right) - laws and names_in(right)
    if has_rule and is_alike and not any(part.kind in DERIVATIVES for part in left.walk()):
        question = f"is `{first.node}` meant to hold for all values?"
        yield Implied(replace(problem, lines=(first,)), question, "it is a condition")


def _finishes(chain: list[Line], earlier: list[list[Line]], problem: Problem) -> bool:
    """Whether the text ends by giving a number for what the chain before left as a formula."""
    links, before = links_of(chain), links_of(earlier[-1]) if earlier else []
    if not (links and before and chain[-1] == problem.lines[-1]):
        return False
    start, end, value = links[0][0].node, links[-1][1].node, before[-1][1].node
    is_open = not (names_in(value) or names_in(start)) and unsigned(start) not in value.walk()
    is_open &= any(part.kind == Kind.CALL for part in value.walk())
    return is_open and unsigned(end).kind == Kind.NUMBER and start.kind != Kind.NUMBER


def _from_earlier(
    chain: list[Line], earlier: list[list[Line]], problem: Problem
) -> Iterator[Implied]:
    """That the first side of a chain is one of the earlier results, or the derivative of one."""
    words, links = _words(chain[0], problem), links_of(chain)
    if not links:
        return
    start, defined = links[0][0].node, {head.text for head, _ in problem.definitions}
    is_named = start.kind in _NAMED or defined & {start.text, *names_in(start)}
    if is_named or any(part.kind in DERIVATIVES for part in start.walk()):
        return
    worked_out = list(filter(None, map(links_of, earlier)))
    results = [other[-1][1].node for other in worked_out]
    if DIFFERENTIATES.match(words) or re.match(r"\w+ing\b", words):
        results = [body for _, body in problem.definitions] + results
    sides = (side.node for other in worked_out for link in other for side in link)
    if "again" in words and DIFFERENTIATES.match(words):
        results = _derivatives(results[-1:], problem)
    elif {*start.walk()} & {*results, *(side for side in sides if side.args)}:
        return  # It builds on an earlier value.
    elif DIFFERENTIATES.match(words):
        results += _derivatives(results, problem)
    yield from _one_of(start, results, chain[0], problem)


def _derivatives(formulas: list[Node], problem: Problem) -> list[Node]:
    return [
        Node(Kind.DIFF, "", (formula, Node(Kind.NAME, letter)))
        for formula in formulas[-_MOST_COMPARED:]
        for letter in sorted(problem.expand(formula).free_names() - {"e"})[:_MOST_COMPARED]
    ]


def _one_of(value: Node, results: list[Node], line: Line, problem: Problem) -> Iterator[Implied]:
    message = f"`{value}` does not come from the lines before it."
    lines = (Line(line.number, "", equation(value, r), "", if_false=message) for r in results)
    if claims := [replace(problem, lines=(own,)) for own in lines][-(_MOST_COMPARED**2) :]:
        question = f"is `{value}` meant to come from the lines before it?"
        yield Implied(claims[-1], question, _NEW, excuses=tuple(claims[:-1]))


def _answer(solving: list[Line], line: Line, problem: Problem) -> Iterator[Implied]:
    """After 3 = 10p, "The answer is 10/3 ≈ 3.33" gives the value of p."""
    words, reached = _words(line, problem), solving[-1]
    if isolates(reached.node):
        is_answer = bool(TIES_TO_A_VALUE.match(words))
    else:
        is_answer = line.number == problem.lines[-1].number and not is_solved(solving[0].node)
    if not (is_answer or "answer" in words.lower()) or names_in(line.node):
        return
    unknowns = problem.expand(reached.node).free_names() - {"e"}
    if len(unknowns) == 1:
        value = line.node.args[0] if line.node.kind == Kind.COMPARE else line.node
        answer = Line(line.number, "=>", equation(Node(Kind.NAME, min(unknowns)), value), "")
        claim = replace(problem, lines=(replace(reached, relation=""), answer))
        yield Implied(claim, f"is `{value}` meant to be the value of `{min(unknowns)}`?", _NEW)
