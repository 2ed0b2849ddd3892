"""The items of `where`, sorted into definitions, declarations and conditions."""

from __future__ import annotations

from lossproof.syntax.declarations import LAWS, Array, RandomVariable
from lossproof.syntax.draft import Draft
from lossproof.syntax.errors import Ambiguous, NotationError, Place
from lossproof.syntax.expansion import Expansion, is_whole
from lossproof.syntax.grammar import Grammar
from lossproof.syntax.names import BUILT_IN
from lossproof.syntax.operators import OPEN
from lossproof.syntax.problem import Assumption, Problem
from lossproof.syntax.source import Source
from lossproof.syntax.surface import (
    Group,
    Items,
    Name,
    Sign,
    at,
    find,
    has,
    lone_name,
    name_of,
    split,
)
from lossproof.syntax.tree import RANGES, Kind, Node

_USUAL_INDICES = {"i", "j", "k", "l"}
_SHORT_LAWS = {"bern": "Bernoulli", "ber": "Bernoulli", "cat": "Categorical"}
_LAWS = {law.lower(): law for law in LAWS} | _SHORT_LAWS


def _natural_numbers(item: Items, source: Source) -> Ambiguous:
    name, space = source.typed(item[0].start, item[0].end), item[-1]
    edits = {low: (item[0].end, space.end, f" in Z, {name} >= {low}") for low in (1, 0)}
    fixes = (source.edited(f"At {low}", [edit]) for low, edit in edits.items())
    return source.question(space.start, "do the natural numbers start at 1 or at 0?", *fixes)


def add_item(item: Items, draft: Draft, grammar: Grammar) -> None:
    match item:
        case (Name("smooth" | "constant" as word), Group("(", names)):
            if not all(map(lone_name, split(names, ","))):
                raise grammar.refusal(item[0], f"{word} takes names, as in {word}(h)")
        case (*_, Sign("in"), Name("R" | "Z")) | (*_, Sign("in"), Name("R"), Sign("^"), _):
            _add_space(item, draft, grammar)
        case (Name(), Sign("in"), Name("N", (), 0, "" | "blackboard")):
            raise _natural_numbers(item, draft.roles.source)
        case (Name() as name, Sign("="), *values) if has(values, "...", ","):
            listed = Group("{", tuple(values), "}", start=values[0].start, end=values[-1].end)
            draft.conditions.append(grammar.statement((name, Sign("in"), listed)))
        case _ if has(item, ":="):
            add_definition(item, draft, grammar)
        case _ if has(item, "~"):
            _add_law(item, draft, grammar)
        case _:
            draft.conditions.append(grammar.statement(item))


def add_definition(item: Items, draft: Draft, grammar: Grammar) -> None:
    left, right, *more = split(item, ":=")
    if name_of(item[0]) in BUILT_IN or left == (Name("e"),):
        raise grammar.refusal(item[0], f"{name_of(item[0])} already has a meaning")
    head, body = (grammar.value(side, item[-1].end) for side in (left, right))
    if more or not is_head(head):
        problem = "define a name, a family such as p[i], or a function such as R(c)"
        raise grammar.refusal(item[0], problem)
    taken = {
        *(other.text for other, _ in draft.definitions),
        *draft.roles.smooth,
        *draft.roles.constants,
    }
    if head.text in taken | draft.roles.random | draft.whole:
        raise grammar.refusal(item[0], f"{head.text} already has a meaning")
    draft.definitions.append((head, body))


def is_head(node: Node) -> bool:
    """Whether it is a name with nothing but different letters as its indices or arguments."""
    letters = {arg.text for arg in node.args if arg.kind == Kind.NAME} - {"e"}
    is_named = node.kind in (Kind.NAME, Kind.MEMBER, Kind.APPLY) and node.text not in (
        "e",
        *BUILT_IN,
    )
    is_event = node.kind == Kind.APPLY and any(arg.kind == Kind.COMPARE for arg in node.args)
    return is_named and not node.text.endswith("'") and (is_event or len(letters) == len(node.args))


def _add_space(item: Items, draft: Draft, grammar: Grammar) -> None:
    place = find(item, "in") or 0
    element, space, sizes = grammar.value(item[:place]), item[place + 1], item[place + 3 :]
    is_row = bool(sizes) and element.kind == Kind.MEMBER and len(element.args) == 1
    if (
        (element.kind != Kind.NAME and not is_row)
        or not isinstance(space, Name)
        or space.subscripts
    ):
        raise grammar.refusal(item[0], "write v in R^n, X in R^(n, d), k in Z, or a bound: x > 0")
    name = element.text.rstrip("_") if is_row else element.text
    if not sizes:
        (draft.whole if space.text == "Z" else draft.real).add(name)
        return
    written = sizes[0].items if isinstance(sizes[0], Group) else sizes
    is_product = (
        isinstance(sizes[0], Group) and not has(written, ",") and name in draft.roles.arrays
    )
    parts = split(written, "*") if is_product else split(written, ",")
    array = Array(name, (OPEN,) * is_row + tuple(grammar.value(part) for part in parts))
    if problem := _array_problem(array, draft):
        raise grammar.refusal(item[0], problem)
    draft.arrays.append(array)


def _array_problem(array: Array, draft: Draft) -> str:
    roles = draft.roles
    if array.name in {"e", *roles.functions, *(other.name for other in draft.arrays)}:
        return f"{array.name} already has a meaning"
    if len(array.sizes) > 2:
        return "an array is a vector or a matrix, so it has one size or two"
    for size in array.sizes:
        taken = size.free_names() & {*roles.defined, *roles.arrays, *roles.random}
        if taken or not is_whole(size) or (size.kind == Kind.NUMBER and not int(size.text)):
            return f"{size} cannot be a size; use a whole number from 1, or a free symbol"
    return ""


def _add_law(item: Items, draft: Draft, grammar: Grammar) -> None:
    left, right, *_ = split(item, "~")
    law, bracket = _LAWS.get(name_of(at(right, 0)).lower()), at(right, 1)
    if not law or len(right) > (2 if isinstance(bracket, Group) else 1):
        raise grammar.refusal(item[0], "a law is Bernoulli(eta), Categorical(p, g) or any")
    head, *given = (grammar.value(part, item[0].start) for part in split(left, "|", ","))
    if head.kind == Kind.APPLY or not is_head(head) or any(g.kind != Kind.NAME for g in given):
        raise grammar.refusal(item[0], "a law is given to a name, or to a family such as y[i]")
    parts = split(bracket.items, ",") if isinstance(bracket, Group) else []
    name, earlier = head.text, {variable.name for variable in draft.random}
    if len(parts) != len(LAWS[law]):
        usage = f"{law}({', '.join(LAWS[law])})" if LAWS[law] else law
        raise grammar.refusal(item[0], f"write {name} ~ {usage}")
    if name in earlier or name in draft.roles.defined | draft.roles.constants:
        raise grammar.refusal(item[0], f"{name} already has a meaning")
    if other := min({node.text for node in given} - earlier, default=None):
        problem = f"{name} is given {other}, so declare {other} before it, as in {other} ~ any"
        raise grammar.refusal(item[0], problem)
    parameters = tuple(grammar.value(part, item[-1].end) for part in parts)
    names, indices = (tuple(node.text for node in nodes) for nodes in (given, head.args))
    draft.random.append(RandomVariable(name, names, law, parameters, indices))


def assumptions(problem: Problem, conditions: list[Node]) -> tuple[Assumption, ...]:
    """Each condition with the names for all of whose values it holds.

    These are i, j, k, l and any index of a sum, where they stand alone in square brackets, unless
    they are a free bound or a size; and the names to which an unknown function is applied.
    """
    ranges = [node for node in problem.nodes() if node.kind in RANGES]
    ranging = _USUAL_INDICES | {node.args[1].text for node in ranges}
    ranging -= {head.text for head, _ in problem.definitions}
    ranging -= {n for a in problem.declarations.arrays for s in a.sizes for n in s.free_names()}
    for root in [*conditions, *(line.node for line in problem.lines)]:
        ranging -= _free_bounds(root)
    for head, body in problem.definitions:
        ranging -= _free_bounds(body) - {arg.text for arg in head.args}
    found = []
    for condition in conditions:
        free = condition.free_names()
        every = _arguments(condition, Kind.MEMBER, Kind.ENTRY) & free & ranging
        _check_every(problem, condition, every)
        expanded = problem.expand(condition)
        arguments = _arguments(condition, Kind.APPLY) & free & expanded.free_names() - every
        arguments -= {head.text for head, _ in problem.definitions}
        found.append(Assumption(condition, tuple(sorted(every)), tuple(sorted(arguments))))
    return tuple(found)


def _free_bounds(root: Node) -> set[str]:
    ends = [end for node in root.walk() if node.kind in RANGES for end in node.args[2:]]
    return set().union(*(end.free_names() for end in ends)) & root.free_names()


def _arguments(condition: Node, *kinds: Kind) -> set[str]:
    nodes = (node for node in condition.walk() if node.kind in kinds)
    return {arg.text for node in nodes for arg in node.args if arg.kind == Kind.NAME}


def _check_every(problem: Problem, condition: Node, every: set[str]) -> None:
    for index in sorted(every):
        expansion = Expansion(problem.definitions, problem.declarations, None)
        expansion.check_no_hidden(index, condition)
    for node in problem.expand(condition).walk():
        loose = [a for a in node.args if a.kind == Kind.NAME and a.text in every]
        if every and node.kind == Kind.DIFF and node.args[1].kind == Kind.MEMBER:
            raise NotationError(
                f"{condition} holds for every {min(every)}, so it cannot "
                "have a derivative in a member of a family; make it the first line instead",
                Place(None),
            )
        if loose and node.kind not in (Kind.MEMBER, Kind.ENTRY):
            raise NotationError(
                f"in {condition}, which holds for every {loose[0]}, "
                f"{loose[0]} may stand only by itself in square brackets",
                Place(None),
            )
