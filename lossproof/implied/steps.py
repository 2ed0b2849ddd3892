"""What a step between equations or inequalities implies: that it brings no new solution."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from lossproof.implied.claim import Implied, is_solved, isolates
from lossproof.syntax.draft import names_in
from lossproof.syntax.problem import Line, Problem, links_of
from lossproof.syntax.tree import (
    ARROWS,
    EULER,
    ZERO,
    Kind,
    Node,
    equation,
    half_unit,
    product_of,
    unsigned,
)

_OPPOSITE = {"<": ">=", ">": "<=", "<=": ">", ">=": "<"}
_GAP = "gap of the sides"  # a name that nobody can type


def about_steps(
    chain: list[Line], earlier: list[list[Line]], problem: Problem
) -> Iterator[Implied]:
    if not chain[1:]:
        yield from _other_words(None, chain[0], problem)
        if earlier:
            yield from _weakened(earlier[-1][-1], chain[0], problem)
    for before, line in itertools.pairwise(chain):
        if line.relation in ARROWS:
            yield from _other_words(before, line, problem)
            yield from _arithmetic(line, problem)
            yield from _roots(before, line, problem)
            yield from _cases(before, line, problem)
            old, new = _exact(before), _exact(line)
            if new.node.text in _OPPOSITE and names_in(new.node) <= problem.whole_names():
                if line.relation == "=>" and old.node.text in _OPPOSITE:
                    yield _converse(old, new, problem)
                continue  # A bound on a whole number moves to the next one, so it is never tight.
            # A law such as ln x <= x - 1 is not being solved, and anything may be put into it.
            is_law = (
                line.relation == "=>"
                and len(old.node.args) == 2
                and all(map(names_in, old.node.args))
            )
            if is_law:
                yield from _weakened(old, new, problem)
            laws = (replace(problem, lines=(replace(old, relation=""),)),) * is_law
            for implied in (*_bounds(old, new, problem), *_rearranged(old, new, problem)):
                yield replace(implied, excuses=laws)


def _weakened(before: Line, line: Line, problem: Problem) -> Iterator[Implied]:
    """A rearranged inequality with the same logarithms has equality at the same points."""
    old, new = before.node, line.node
    first, second = (
        {part for part in node.walk() if part.kind == Kind.CALL or EULER in part.args[:1]}
        for node in (old, new)
    )
    is_alike = {old.text, new.text} <= {"<=", ">="} and all(map(names_in, old.args + new.args))
    if is_alike and first == second != set():
        steps = _stays_tight(old, line)
        yield Implied(replace(problem, lines=steps), f"is it meant to be `{old}`, rearranged?")


def _alternatives(node: Node) -> list[Node]:
    return (
        [n for part in node.args for n in _alternatives(part)] if node.kind == Kind.OR else [node]
    )


def _other_words(before: Line | None, line: Line, problem: Problem) -> Iterator[Implied]:
    """If one side of an "or" is enough, it may mean "in other words", and so claim the other."""
    parts = _alternatives(line.node)
    if not parts[1:]:
        return
    is_list = len({part.args[0] for part in parts}) == 1 and parts[0].args[0].kind == Kind.NAME
    is_list |= all(part.text[:1] in "=~" and not names_in(part.args[-1]) for part in parts)
    if before and is_list:
        return
    start = (replace(before, relation=""),) if before else ()
    lines = (Line(line.number, "=>" if before else "", part, "") for part in parts)
    claims = [replace(problem, lines=(*start, own)) for own in lines]
    for claim in claims:
        others = tuple(other for other in claims if other is not claim)
        yield Implied(claim, 'does "or" mean "in other words"?', premises=others)


def _arithmetic(line: Line, problem: Problem) -> Iterator[Implied]:
    """In x = (-1 ± 3)/2 = ±1, both lists have the same values, although one would be enough."""
    worked = [part for part in _alternatives(line.node) if part.text in ("= =", "= ~=")]
    if line.node.kind != Kind.OR or any(names_in(s) for part in worked for s in part.args[1:]):
        return
    for part, place in itertools.product(worked, (1, 2)):
        matches = (
            Node(Kind.COMPARE, b.text[2:], (a.args[1], b.args[2]))
            for other in [*worked, part]
            for a, b in [(part, other) if place == 1 else (other, part)]
        )
        message = f"`{part.args[place]}` equals none of the values on the other side."
        claim = Line(line.number, "", Node(Kind.OR, "", tuple(matches)), "", if_false=message)
        yield Implied(replace(problem, lines=(claim,)), f"is `{part}` meant to be worked out?")


def _roots(before: Line, line: Line, problem: Problem) -> Iterator[Implied]:
    """Each root or factor that a line lists solves the equation before it, in range or not."""
    node, parts = line.node, _alternatives(line.node)
    if parts[1:] and any("~=" in part.text for part in parts):
        yield from _rounded_roots(before, line, problem)
        return
    first = parts[0].args[0]
    is_list = node.kind == Kind.IN or (node.kind == Kind.OR and parts[0].text[:1] == "=")
    is_factored = (
        node.text == "="
        and ZERO in node.args
        and any(side.kind in (Kind.MUL, Kind.POW) for side in node.args)
    )
    is_equation = before.node.kind == Kind.OR or (
        before.node.text == "=" and not is_solved(before.node)
    )
    letters = problem.expand(before.node).free_names() | problem.expand(node).free_names()
    unknown = {first.text} if is_list and first.kind == Kind.NAME else letters - {"e"}
    if (is_factored or is_list) and is_equation and len(unknown) == 1:
        others = tuple(a for a in problem.assumptions if not unknown & a.node.free_names())
        converse = _converse(before, line, replace(problem, assumptions=others))
        yield replace(converse, needs_value=node.kind == Kind.OR or is_factored)


def _converse(before: Line, line: Line, problem: Problem) -> Implied:
    """That a line implies the line before it."""
    steps = Line(line.number, "", line.node, ""), Line(line.number, "=>", before.node, "")
    question = f"is every solution of `{line.node}` meant to solve `{before.node}`?"
    return Implied(replace(problem, lines=steps), question)


def _cases(before: Line, line: Line, problem: Problem) -> Iterator[Implied]:
    """An answer in several parts, such as x > 2 or x < -2, includes nothing but solutions."""
    node = line.node
    is_answer = node.kind in (Kind.OR, Kind.AND) and len(names_in(node)) == 1
    is_answer &= all(part.text in (*_OPPOSITE, "!=") and isolates(part) for part in node.args)
    if is_answer and not is_solved(before.node):
        yield _converse(before, line, problem)


def _rounded_roots(before: Line, line: Line, problem: Problem) -> Iterator[Implied]:
    """Each root in a list with rounded ones solves the equation, to the digits that it has."""
    roots = _alternatives(line.node)
    is_equation = {side.relation for _, side in links_of([before])} == {"="}
    is_listed = all(r.kind == Kind.COMPARE and r.args[0] == roots[0].args[0] for r in roots)
    if not (is_equation and is_listed and before.node.kind != Kind.AND):
        return
    values = [Decimal(str(root.args[1])) for root in roots if root.text.startswith("~=")]
    # Two roots that are listed close together must not be the same one.
    apart = [abs(a - b) / 2 for a, b in itertools.combinations(values, 2) if a != b]
    for root in roots:
        value, is_rounded = root.args[1], root.text.startswith("~=")
        half = min([half_unit(unsigned(value)), *apart]) if is_rounded else Decimal(0)
        yield from _crossing(before, replace(line, node=root), half, problem)


def _crossing(before: Line, answer: Line, half: Decimal, problem: Problem) -> Iterator[Implied]:
    """That two sides of a line meet within `half` of an answer, if they hold only its unknown."""
    unknown, value = answer.node.args[:2]
    letter = unknown if unknown.kind == Kind.NAME else Node(Kind.NAME, "the unknown")
    gap = product_of([Node(Kind.ADD, "+-", (a.node, b.node)) for a, b in links_of([before])])
    gap = gap.changed(lambda part: letter if part == unknown else part)
    if problem.expand(gap).free_names() != {letter.text} or problem.expand(value).free_names():
        return
    step = Node(Kind.NUMBER, f"{half:f}")
    ends = [Node(Kind.CALL, _GAP, (Node(Kind.ADD, s, (value, step)),)) for s in ("++", "+-")]
    meets = Node(Kind.COMPARE, "<" if half else "=", (product_of(ends), ZERO))
    message = f"The two sides of `{before.node}` are not equal at `{value}`."
    definitions = *problem.definitions, (Node(Kind.CALL, _GAP, (letter,)), gap)
    lines = (Line(answer.number, "", meets, "", if_false=message),)
    claim = replace(problem, lines=lines, definitions=definitions, assumptions=())
    yield Implied(
        claim, f"is `{value}` meant to come from solving `{before.node}`?", needs_value=True
    )


def _rearranged(before: Line, line: Line, problem: Problem) -> Iterator[Implied]:
    """A step may do more than rearrange if it starts from a solution, or builds on a whole side."""
    old, new = before.node, line.node
    is_start = is_solved(old) or (isolates(old) and old.text == "=")
    if old.kind == Kind.COMPARE and not (is_start or _is_rounded(new) or _builds_on(old, new)):
        steps = replace(before, relation=""), replace(line, relation="=>")
        question = f"is it meant to be `{old}`, rearranged?"
        yield Implied(replace(problem, lines=steps), question, is_algebra=True)


def _builds_on(old: Node, new: Node) -> bool:
    """As 1 + e^z > 0 does on e^z > 0. A term that stays while others move does not count."""
    terms = [term for side in new.args if side.kind == Kind.ADD for term in side.args]
    moved = [*new.args, *terms] if all(map(names_in, old.args)) else []
    is_kept = any(side.args and side in new.walk() and side not in moved for side in old.args)
    return is_kept and not isolates(new)


def _is_rounded(node: Node) -> bool:
    """Whether it is an answer such as z > 2.197."""
    bound = unsigned(node.args[-1])
    return is_solved(node) and not node.args[2:] and bound.kind == Kind.NUMBER and "." in bound.text


def _bounds(before: Line, line: Line, problem: Problem) -> Iterator[Implied]:
    """A rearranged inequality has the same solutions, and is tight at the same points.

    A slip may give a weaker bound, which does follow. And any two true inequalities are
    equivalent, as are two false ones.
    """
    old, new = before.node, line.node
    signs = {*old.text.split(), *new.text.split()}
    if not (old.kind == new.kind == Kind.COMPARE and signs <= {*_OPPOSITE}):
        return
    question = f"is it meant to be `{old}`, rearranged?"
    is_alike = signs <= {"<", ">"} or signs <= {"<=", ">="}
    is_alike &= len(new.args) == len(old.args) == 2
    tight = (
        Line(line.number, "", _tight(new), ""),
        Line(line.number, line.relation, _tight(old), ""),
    )
    if line.relation == "<=>":
        cases = (new, replace(new, text=_OPPOSITE[new.text])) if is_alike else ()
        if premises := tuple(replace(problem, lines=(Line(1, "", c, ""),)) for c in cases):
            yield Implied(replace(problem, lines=tight), question, premises=premises)
        return
    # A bound on the unknown may be used for anything, unless the writer is still working it out.
    is_used = is_solved(old) and not (before.relation and is_solved(new) and ZERO not in new.args)
    if not names_in(new) == names_in(old) != set():
        return
    converse = replace(_converse(before, line, problem), question=question)
    if is_used:  # But z > 2 hardly leads to -z < 2.
        bound = new.args[-1]
        is_exact = not (names_in(bound) or bound == ZERO or "." in str(bound) or is_solved(new))
        if (is_alike and is_exact) or (old.args[2:] and new.args[2:]):
            yield Implied(replace(problem, lines=_stays_tight(old, line), assumptions=()), question)
    elif _is_rounded(new):
        yield from _crossing(before, line, half_unit(unsigned(new.args[1])), problem)
        yield replace(converse, premises=(replace(problem, lines=tight),))  # if it is exact
    elif len(names_in(new)) == 1 or not _builds_on(old, new):
        kept = problem.assumptions if new.args[2:] or len(names_in(new)) > 1 else ()
        yield Implied(replace(problem, lines=tight, assumptions=kept), question)
        if (is_alike or isolates(new)) and not _builds_on(old, new):
            yield converse


def _exact(line: Line) -> Line:
    """Without the calculation that ends z > ln 9/2 = ln 3 ≈ 1.10, and with the z in front."""
    node, relations = line.node, line.node.text.split()
    while node.kind == Kind.COMPARE and relations[1:] and relations[-1] in ("=", "~="):
        relations.pop()
        node = Node(node.kind, " ".join(relations), node.args[:-1])
    if node.text in _OPPOSITE and is_solved(node) and names_in(node.args[1]):
        node = Node(node.kind, node.text.translate(str.maketrans("<>", "><")), node.args[::-1])
    return replace(line, node=node)


def _stays_tight(old: Node, line: Line) -> tuple[Line, Line]:
    """That the inequality in a line holds with equality wherever the old one does."""
    return Line(line.number, "", _tight(old), ""), Line(line.number, "=>", _tight(line.node), "")


def _tight(inequality: Node) -> Node:
    """That one of its relations holds with equality."""
    first, *rest = (equation(*sides) for sides in itertools.pairwise(inequality.args))
    return Node(Kind.OR, "", (first, *rest)) if rest else first
