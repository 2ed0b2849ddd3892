"""What a reader takes a line to claim, besides what the step to it needs.

A step may be valid although its algebra is wrong: a wrong derivative often has the right zero, and
a wrong root may lie outside the range. So these claims are checked too, once the steps are proved.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from lossproof.syntax.draft import Draft, names_in
from lossproof.syntax.errors import Place
from lossproof.syntax.problem import Doubt, Implied, Line, Problem, chains_of, is_factored, links_of
from lossproof.syntax.source import AS_WRITTEN, ONLY_FOLLOWS, ONLY_HERE
from lossproof.syntax.tree import (
    ARROWS,
    DERIVATIVES,
    ZERO,
    Kind,
    Node,
    equation,
    half_unit,
    product_of,
    unsigned,
)

_LONE = (Kind.NAME, Kind.MEMBER)
_OPPOSITE = {"<": ">=", ">": "<=", "<=": ">", ">=": "<"}
_GAP = "gap of the sides"  # a name that nobody can type
# A claim, the question, and its premises. These are None if only its algebra is in question.
_Found = tuple[Problem, str, tuple[Problem, ...] | None]


def implied_claims(problem: Problem, draft: Draft) -> Iterator[Implied]:
    source = draft.roles.source
    for chain in chains_of(problem.lines):
        found = [(claim, ONLY_HERE) for claim in _identities(chain, problem, draft)]
        for before, line in itertools.pairwise(chain):
            if line.relation in ARROWS:
                claims = [*_roots(before, line, problem), *_cases(before, line, problem)]
                claims += _bounds(before, line, chain[-1], problem)
                claims += _rearranged(before, line, problem)
                found += [(claim, ONLY_FOLLOWS) for claim in claims]
        for (claim, question, premises), denial in found:
            number = claim.lines[-1].number
            if not source.has_reason(number, denial):
                fixes = tuple(
                    source.edited(label, [source.with_reason(number, words)])
                    for label, words in (("Yes", AS_WRITTEN), (f"No, {denial}", denial))
                )
                yield Implied(
                    claim, Doubt(question, fixes, Place(number)), premises or (), premises is None
                )


def _identities(chain: list[Line], problem: Problem, draft: Draft) -> Iterator[_Found]:
    """A derivative that is worked out, and A = B in A = B = 0 if both have the same letters."""
    has_arrows = bool(chain[1:]) and chain[1].relation in ARROWS
    is_case = chain[0].node.text == "=" and _solved(chain[0])  # as after "if y = 1"
    case = replace(problem, lines=tuple(chain)).within_case() if is_case else problem
    for line, sides, goes_on in _equations(chain):
        derivative, formula = sorted(sides, key=lambda side: side.kind not in DERIVATIVES)
        letters = draft.reached(formula)
        if _works_out(derivative, formula, draft) and (goes_on or line.relation or not has_arrows):
            general = _without_values(case, letters & draft.reached(derivative), derivative.args[1])
            is_hidden = general != case or (has_arrows and derivative.args[1].text in letters)
            question = f"is `{formula}` meant to be the derivative for all values?"
        else:
            general, free = problem, [draft.reached(s) - draft.defined_names() for s in sides]
            is_reduced = set() < free[1] < free[0] and line.node.args[-1:] == (ZERO,)
            is_hidden = has_arrows and goes_on and (is_reduced or free[0] == free[1] != set())
            is_hidden &= not any(side.kind in _LONE and side.text in free[0] for side in sides)
            question = f"is `{equation(*sides)}` meant to hold for all values?"
        if is_hidden and not any(n.look and n.look.kind == n.kind for n in formula.walk()):
            claim = Line(line.number, "", equation(*sides), "")
            yield replace(general, lines=(claim,)), question, ()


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


def _works_out(derivative: Node, formula: Node, draft: Draft) -> bool:
    """A formula with a new letter, such as a multiplier, is what the derivative is set to."""
    if derivative.kind not in DERIVATIVES or any(n.kind in DERIVATIVES for n in formula.walk()):
        return False
    return names_in(formula) <= draft.reached(derivative) | draft.defined_names()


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


def _roots(before: Line, line: Line, problem: Problem) -> Iterator[_Found]:
    """Each root or factor that a line lists solves the equation before it, in range or not."""
    node = line.node
    first = node.args[0].args[0] if node.kind == Kind.OR else node.args[0]
    is_list = node.kind == Kind.IN or (node.kind == Kind.OR and node.args[0].text == "=")
    is_equation = before.node.kind == Kind.OR or (before.node.text == "=" and not _solved(before))
    letters = problem.expand(before.node).free_names() | problem.expand(node).free_names()
    unknown = {first.text} if is_list and first.kind == Kind.NAME else letters - {"e"}
    if (is_factored(node) or is_list) and is_equation and len(unknown) == 1:
        others = tuple(a for a in problem.assumptions if not unknown & a.node.free_names())
        yield *_converse(before, line, replace(problem, assumptions=others)), ()


def _converse(before: Line, line: Line, problem: Problem) -> tuple[Problem, str]:
    """The claim that a line implies the line before it, and the question about that."""
    steps = Line(line.number, "", line.node, ""), Line(line.number, "=>", before.node, "")
    question = f"is every solution of `{line.node}` meant to solve `{before.node}`?"
    return replace(problem, lines=steps), question


def _cases(before: Line, line: Line, problem: Problem) -> Iterator[_Found]:
    """An answer in several parts, such as x > 2 or x < -2, includes nothing but solutions."""
    node, parts = line.node, line.node.args
    if node.kind not in (Kind.OR, Kind.AND) or len(names_in(node)) != 1 or _solved(before):
        return
    if all(part.text in (*_OPPOSITE, "!=") and _isolates(part) for part in parts):
        yield *_converse(before, line, problem), ()
    elif node.kind == Kind.OR:
        yield from _rounded_roots(before, line, problem)


def _rounded_roots(before: Line, line: Line, problem: Problem) -> Iterator[_Found]:
    """The two sides of the equation cross within half a unit of each rounded root in a list."""
    roots, unknown, links = line.node.args, line.node.args[0].args[0], links_of([before])
    is_equation = before.node.kind != Kind.AND and {side.relation for _, side in links} == {"="}
    if not (is_equation and all(root.text == "~=" and root.args[0] == unknown for root in roots)):
        return
    letter = unknown if unknown.kind == Kind.NAME else Node(Kind.NAME, "the unknown")
    gap = product_of([Node(Kind.ADD, "+-", (a.node, b.node)) for a, b in links])
    gap = gap.changed(lambda part: letter if part == unknown else part)
    if problem.expand(gap).free_names() != {letter.text}:
        return
    definitions = *problem.definitions, (Node(Kind.CALL, _GAP, (letter,)), gap)
    general = replace(problem, definitions=definitions, assumptions=())
    for root in roots:
        value = root.args[1]
        # Two roots that are listed close together must not be the same one.
        gaps = (abs(Decimal(str(value)) - Decimal(str(other.args[1]))) / 2 for other in roots)
        half = Node(
            Kind.NUMBER, f"{min(half_unit(unsigned(value)), *filter(None, gaps), Decimal(1)):f}"
        )
        ends = [Node(Kind.CALL, _GAP, (Node(Kind.ADD, s, (value, half)),)) for s in ("++", "+-")]
        crosses = Node(Kind.COMPARE, "<=", (product_of(ends), ZERO))
        claim = Line(line.number, "", crosses, "", if_false=f"No solution rounds to `{value}`.")
        yield replace(general, lines=(claim,)), f"is `{root}` meant to solve `{before.node}`?", ()


def _rearranged(before: Line, line: Line, problem: Problem) -> Iterator[_Found]:
    """A step may do more than rearrange if it starts from a solution, or builds on a whole side."""
    old, new = before.node, line.node
    is_built_on = any(side.args and side in new.walk() for side in old.args) and not _isolates(new)
    if old.kind == Kind.COMPARE and not (_isolates(old) or is_built_on):
        steps = replace(before, relation=""), replace(line, relation="=>")
        yield replace(problem, lines=steps), f"is it meant to be `{old}`, rearranged?", None


def _solved(line: Line) -> bool:
    """Whether a letter stands alone on one side, and no letter on the other."""
    sides = line.node.args
    return sum(bool(names_in(side)) for side in sides) == 1 and _isolates(line.node)


def _bounds(before: Line, line: Line, last: Line, problem: Problem) -> Iterator[_Found]:
    """An inequality that is only rearranged is tight at the same points.

    A slip may give a weaker bound, which does follow. And any two true inequalities are
    equivalent, as are two false ones.
    """
    before, line, last = map(_exact, (before, line, last))
    node, signs = line.node, {*before.node.text.split(), *line.node.text.split()}
    if not (before.node.kind == node.kind == Kind.COMPARE and signs <= {*_OPPOSITE}):
        return
    old, new = _tight(before.node), _tight(node)
    question = f"is it meant to be `{before.node}`, rearranged?"
    is_alike = signs <= {"<", ">"} or signs <= {"<=", ">="}
    if line.relation == "=>" and names_in(new) == names_in(old) != set():
        is_solved_later = _isolates(last.node) and not _isolates(before.node)
        if is_solved_later or (len(names_in(new)) == 1 and not _solved(before)):
            steps = Line(line.number, "", new, ""), Line(line.number, "=>", old, "")
            kept = problem.assumptions if node.args[2:] or len(names_in(new)) > 1 else ()
            yield replace(problem, lines=steps, assumptions=kept), question, ()
    elif line.relation == "<=>" and is_alike and len(node.args) == len(before.node.args) == 2:
        steps = Line(line.number, "", old, ""), Line(line.number, "<=>", new, "")
        cases = node, replace(node, text=_OPPOSITE[node.text])
        premises = tuple(replace(problem, lines=(Line(1, "", case, ""),)) for case in cases)
        yield replace(problem, lines=steps), question, premises


def _exact(line: Line) -> Line:
    """Without the rounded value in z > ln 3 ≈ 1.10."""
    node = line.node
    if not node.text.endswith(" ~="):
        return line
    return replace(line, node=Node(node.kind, node.text.removesuffix(" ~="), node.args[:-1]))


def _tight(inequality: Node) -> Node:
    """That one of its relations holds with equality."""
    first, *rest = (equation(*sides) for sides in itertools.pairwise(inequality.args))
    return Node(Kind.OR, "", (first, *rest)) if rest else first


def _isolates(node: Node) -> bool:
    """Whether a letter stands alone on one side, and on no other."""
    return any(
        side.kind == Kind.NAME and sum(side.text in names_in(other) for other in node.args) == 1
        for side in node.args
    )
