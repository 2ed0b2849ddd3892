"""What a chain of values implies: that its derivatives and its limits are worked out correctly."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from lossproof.implied.claim import Implied, is_solved
from lossproof.syntax.draft import names_in, reached_names
from lossproof.syntax.problem import Line, Problem, links_of
from lossproof.syntax.source import ONLY_HERE
from lossproof.syntax.tree import ARROWS, DERIVATIVES, ONE, ZERO, Kind, Node, equation, product_of

_LONE = (Kind.NAME, Kind.MEMBER)


def about_values(chain: list[Line], problem: Problem) -> Iterator[Implied]:
    yield from _identities(chain, problem)
    for before, side in links_of(chain):
        old, new = _as_limit(before.node), _as_limit(side.node)
        if side.relation == "=" and old and new and old.args[1:] == new.args[1:]:
            yield _limits(old, replace(side, node=new), problem)


def _as_limit(node: Node) -> Node | None:
    """A limit, with the sign and the factors before it moved inside."""
    if node.kind == Kind.LIMIT:
        return node
    is_scaled = node.kind in (Kind.NEG, Kind.MUL) and not any(map(names_in, node.args[:-1]))
    if is_scaled and (limit := _as_limit(node.args[-1])):
        body = replace(node, args=(*node.args[:-1], limit.args[0]))
        return replace(limit, args=(body, *limit.args[1:]))
    return None


def _limits(before: Node, side: Line, problem: Problem) -> Implied:
    """That the second formula equals the first, or comes from it by L'Hôpital's rule."""
    (old, variable, point), new = before.args, side.node.args[0]
    ways = [old]
    for pair in _quotients(old):
        for _ in range(2):
            pair = tuple(Node(Kind.DIFF, "", (part, variable)) for part in pair)
            ways.append(Node(Kind.DIV, "", pair))
    message = f"`{new}` is neither `{old}` nor what L'Hôpital's rule makes of it."
    claim = Line(side.number, "", equation(new, old), "", if_false=message)
    excuses = [equation(new, way) for way in ways[1:]]
    if _terms(new) < _terms(old):  # Small terms may have been left out.
        ratios = (Node(Kind.DIV, "", (new, way)) for way in ways)
        excuses += (equation(replace(before, args=(r, variable, point)), ONE) for r in ratios)
    return Implied(
        replace(problem, lines=(claim,)),
        f"is `{new}` meant to be worked out from `{old}`?",
        excuses=tuple(replace(problem, lines=(Line(1, "", node, ""),)) for node in excuses),
    )


def _quotients(node: Node) -> list[tuple[Node, ...]]:
    """The ways to see a formula as a quotient, as p ln p is ln p over 1/p."""
    if node.kind == Kind.NEG:
        return [(replace(node, args=(top,)), bottom) for top, bottom in _quotients(node.args[0])]
    if node.kind != Kind.MUL:
        return [node.args] if node.kind == Kind.DIV else []
    found: list[tuple[Node, ...]] = []
    for place, factor in enumerate(node.args[:3]):
        rest = [*node.args[:place], *node.args[place + 1 :]]
        found.append((product_of(rest), Node(Kind.DIV, "", (ONE, factor))))
        found += [(product_of([*rest, top]), bottom) for top, bottom in _quotients(factor)]
    return found


def _terms(node: Node) -> int:
    return sum(len(part.args) for part in node.walk() if part.kind == Kind.ADD)


def _defined(problem: Problem) -> set[str]:
    return {head.text for head, _ in problem.definitions}


def _identities(chain: list[Line], problem: Problem) -> Iterator[Implied]:
    """A derivative that is worked out, and A = B in A = B = 0 if both have the same letters."""
    reached, defined = partial(reached_names, problem.definitions), _defined(problem)
    has_arrows = bool(chain[1:]) and chain[1].relation in ARROWS
    is_case = chain[0].node.text == "=" and is_solved(chain[0].node)  # as after "if y = 1"
    is_case |= chain[0].opens_case and all(side.kind == Kind.NAME for side in chain[0].node.args)
    case = replace(problem, lines=tuple(chain)).within_case() if is_case else problem
    for line, sides, goes_on in _equations(chain):
        derivative, formula = sorted(sides, key=lambda side: side.kind not in DERIVATIVES)
        letters = reached(formula)
        if _works_out(derivative, formula, problem) and (
            goes_on or line.relation or not has_arrows
        ):
            general = _without_values(case, letters & reached(derivative), derivative.args[1])
            is_hidden = general != case or (has_arrows and derivative.args[1].text in letters)
            question = f"is `{formula}` meant to be the derivative for all values?"
        else:
            general, free = problem, [reached(s) - defined for s in sides]
            is_reduced = set() < free[1] < free[0] and line.node.args[-1:] == (ZERO,)
            is_hidden = has_arrows and goes_on and (is_reduced or free[0] == free[1] != set())
            is_hidden &= not any(side.kind in _LONE and side.text in free[0] for side in sides)
            question = f"is `{equation(*sides)}` meant to hold for all values?"
        if is_hidden and not any(n.look and n.look.kind == n.kind for n in formula.walk()):
            claim = Line(line.number, "", equation(*sides), "")
            yield Implied(replace(general, lines=(claim,)), question, ONLY_HERE)


def _equations(chain: list[Line]) -> Iterator[tuple[Line, tuple[Node, Node], bool]]:
    """The two sides of each =, and whether it is one of several relations in a row."""
    for line in chain:
        for node in (node for node in line.node.walk() if node.kind == Kind.COMPARE):
            links = zip(node.text.split(), itertools.pairwise(node.args), strict=True)
            yield from ((line, sides, len(node.args) > 2) for link, sides in links if link == "=")
    for before, line in itertools.pairwise(chain):
        if line.relation == "=":
            last = before.node.args[-1] if before.node.kind == Kind.COMPARE else before.node
            yield line, (last, line.node), True


def _works_out(derivative: Node, formula: Node, problem: Problem) -> bool:
    """A formula with a new letter, such as a multiplier, is what the derivative is set to."""
    if derivative.kind not in DERIVATIVES or any(n.kind in DERIVATIVES for n in formula.walk()):
        return False
    return names_in(formula) <= reached_names(problem.definitions, derivative) | _defined(problem)


def _without_values(problem: Problem, letters: set[str], variable: Node) -> Problem:
    """Without x = 3 or x := 3 for these letters. The variable also loses x = a and x in {0, 1}."""

    def gives_value(node: Node) -> bool:
        if node.kind in (Kind.OR, Kind.AND):
            return any(map(gives_value, node.args))
        if node.kind != Kind.IN and (node.kind, node.text) != (Kind.COMPARE, "="):
            return False
        if variable in node.args:
            return variable.text in letters
        return node.kind != Kind.IN and is_value(*node.args)

    def is_value(head: Node, body: Node) -> bool:
        return head.kind == Kind.NAME and head.text in letters and not names_in(body)

    return replace(
        problem,
        assumptions=tuple(a for a in problem.assumptions if not gives_value(a.node)),
        definitions=tuple(pair for pair in problem.definitions if not is_value(*pair)),
    )
