"""Sums, limits, minimizers and derivatives, written as a sign before what they apply to."""

from __future__ import annotations

import re
from itertools import pairwise

from lossproof.syntax.cursor import Cursor
from lossproof.syntax.errors import NotationError
from lossproof.syntax.names import OPERATORS
from lossproof.syntax.problem import Doubt
from lossproof.syntax.surface import (
    RELATIONS,
    Fraction,
    Group,
    Item,
    Items,
    Name,
    Sign,
    at,
    bound_by,
    find,
    has,
    inner_runs,
    is_group,
    letter_of,
    lone_name,
    name_of,
    sign_of,
    spelling,
    split,
    walk,
)
from lossproof.syntax.tree import ONE, Kind, Node, product_of

# The last index of a sum that has no bounds, until `ranges` finds one.
OPEN = Node(Kind.NAME, "?")


def size_of(space: str) -> Node:
    """The number of elements of a named set."""
    shown = Node(Kind.NAME, space + "_mathcal" if len(space) == 1 else space)
    return Node(Kind.NAME, f"|{space}|", look=Node(Kind.CALL, "abs", (shown,)))


def ask_reach(run: Cursor, head: Item, start: int, short: int, place: int) -> NotationError:
    """Ask whether what starts at `start` ends at the offset `short`, or before the item `place`."""
    whole = head.start, run.items[place - 1].end
    narrow = (head.start if name_of(head) in OPERATORS or not name_of(head) else start), short
    fixes = [run.source.bracketed(whole, part) for part in (narrow, (start, whole[1]))]
    if not (name_of(head) or any(map(str.isalpha, run.source.typed(start, short)))):
        fixes.reverse()  # Nobody differentiates only the 1/2.
    what = name_of(head) or "the derivative"
    question = f"{run.source.typed(*whole)} is ambiguous; how far does {what} reach?"
    return run.source.question(head.start, question, *fixes)


def with_side(point: Items) -> tuple[Items, str]:
    """The point of a limit, and the + or - after it."""
    last = at(point, len(point) - 1)
    mark = last.items if isinstance(last, Group) and not last.opening else (last,)
    if len(point) < 2 or len(mark) != 1 or sign_of(mark[0]) not in ("+", "-"):
        return point, ""
    return point[: -2 if sign_of(point[-2]) == "^" else -1], sign_of(mark[0])


def operator(run: Cursor, name: Name) -> Node:
    below = name.subscripts[0] if name.subscripts else ()
    if len(name.subscripts) > 1 or name.text in ("diff", "forall"):
        raise run.refusal(name, f"{name.text} cannot take this subscript")
    if name.text in ("sum", "prod"):
        return _sum(run, name, below)
    if name.text == "limit":
        return _limit(run, name, below)
    if name.text in ("argmin", "argmax"):
        return _optimum(run, name, below)
    return _gradient(run, name, below)


def _needs(items: Items, letters: set[str]) -> bool:
    """Whether one of the letters is free in the items."""
    for place, item in enumerate(items):
        if isinstance(item, Name):
            bound = bound_by(item, at(items, place + 1))
            if letters.intersection(bound) or (item.text in ("sum", "prod") and not bound):
                return False
            scripts = (name_of(part) for part in walk([item]) if part is not item)
            if letter_of(item) in letters or any(len(s) == 2 and letters & {*s} for s in scripts):
                return True
        if any(_needs(inner, letters) for inner in inner_runs(item)):
            return True
    return False


def _body(run: Cursor, name: Name, letters: set[str]) -> Node:
    """It ends at the next + or -, unless the next term needs the index."""
    start, end = run.place, run.term_end(run.place)
    first = run.take()
    run.place = start
    for place in range(start + 1, end):
        item = run.items[place]
        if isinstance(item, Name) and letters.intersection(
            bound_by(item, at(run.items, place + 1))
        ):
            return run.value_up_to(
                place - 1 if sign_of(run.items[place - 1]) in ("*", "/") else place
            )
        if (run.is_tight or name.text == "prod") and sign_of(item) in ("*", "/"):
            if place == start + 1 and is_group(first, "(", "[") and not name.subscripts:
                return run.value_up_to(place)
            is_division = sign_of(item) == "/" and name.text == "sum"
            if is_division or not _needs(run.items[place:end], letters) or run.is_tight:
                raise ask_reach(run, name, first.start, run.items[place - 1].end, end)
    short, is_bracketed = end, is_group(first, "(", "[") and end == start + 1
    while end < len(run.items) and _needs(run.items[end : run.term_end(end)], letters):
        end = run.term_end(end)
    run.seen.has_bracketed_sum |= is_bracketed and any(has(r, "+", "-") for r in inner_runs(first))
    if end > short:
        question = ask_reach(run, name, first.start, run.items[short - 1].end, end)
        if run.is_tight or is_bracketed:
            raise question
        run.seen.extended.append((letters, question))
    if end < len(run.items) and name.text == "sum" and not run.is_tight:
        question = ask_reach(run, name, first.start, run.items[end - 1].end, run.term_end(end))
        sign = run.source.place(name.start)
        doubt = Doubt(question.problem, question.fixes[::-1], sign, only_if_it_helps=True)
        run.seen.cut_short.append(doubt)
    return run.value_up_to(end)


def _sum(run: Cursor, name: Name, below: Items) -> Node:
    high = run.exponent() if run.takes("^") else None
    if below and isinstance(below[0], Group) and sign_of(at(below, 1)) == "in":
        return _sum_over_pairs(run, name, below[0], below[2:])
    letters = bound_by(name, None) or [_only_index(run, name)]
    low, high, test = _bounds(run, name, below, high)
    body = _body(run, name, set(letters))
    if test and name.text == "prod":
        raise run.refusal(name, "write a condition under a product as an exponent: ind(…)")
    if test:
        body = product_of([Node(Kind.IND, "", (test,)), body])
    for letter in reversed(letters):
        body = Node(Kind(name.text), "", (body, Node(Kind.NAME, letter), low, high))
    return body


def _only_index(run: Cursor, name: Name) -> str:
    """The index of a sum that names none, as in sum(y_i)."""
    first = run.peek()
    if isinstance(first, Group) and sign_of(run.peek(1)) == "^" and not has(first.items, "+", "-"):
        whole = name.start, run.items[-1 if run.peek(2) is None else run.place + 2].end
        fixes = (
            run.source.bracketed(whole, p) for p in ((whole[0], first.end), (first.start, whole[1]))
        )
        raise run.source.question(name.start, "is the exponent inside the sum or outside?", *fixes)
    term = run.items[run.place : run.term_end(run.place)]
    found = [letter for letter in run.roles.indices if _needs(term, {letter})]
    if len(found) != 1:
        raise run.refusal(name, f"write {name.text}(term, index, first, last)")
    return found[0]


def _bounds(
    run: Cursor, name: Name, below: Items, high: Node | None
) -> tuple[Node, Node, Node | None]:
    """The first and the last index, and the condition that a term must meet."""
    place = find(below, *RELATIONS, "in", ":", "|")
    sign, rest = (sign_of(below[place]), below[place + 1 :]) if place else ("", ())
    if any(isinstance(item, Name) and item.subscripts for item in below[:place]):
        raise run.refusal(name, "name the index first, as in i: y_i = 1")
    if sign == "=" and high and not has(rest, ",", *RELATIONS):
        return run.value(rest), high, None
    if sign == "=" and has(rest, "..."):
        return *span(run, rest), None
    if sign == "in" and not high:
        if space := lone_name(rest):
            return ONE, size_of("_".join([space.text, *map(spelling, space.subscripts)])), None
        return *span(run, rest), None
    if sign in ("=", "in"):
        raise run.refusal(name, "write both bounds, as in sum_{i=1}^n")
    test = run.statement(rest if sign in (":", "|") else below) if sign else None
    return ONE, high or OPEN, test


def span(run: Cursor, items: Items) -> tuple[Node, Node]:
    """The ends of 1, …, g, of {1, …, g} or of {0, 1}."""
    if len(items) == 1 and isinstance(items[0], Group) and items[0].opening == "{":
        items = items[0].items
    values = [run.value(part) for part in split(items, ",", "...") if part]
    listed = values[:-1] if has(items, "...") else values
    numbers = [int(node.text) for node in listed if node.text.isdigit()]
    is_counting = len(numbers) == len(listed) and all(b == a + 1 for a, b in pairwise(numbers))
    if len(values) < 2 or not (is_counting or len(listed) == 1):
        raise run.source.error(
            items[0].start if items else run.end,
            "write a range of whole numbers, such as 1, ..., n",
        )
    return values[0], values[-1]


def _sum_over_pairs(run: Cursor, name: Name, pair: Group, space: Items) -> Node:
    """In a sum over (x, y) in N, x and y are the observation's x[i] and y[i]."""
    letters = {name_of(item) for item in pair.items} - {""}
    index = Node(Kind.NAME, "i")
    if not lone_name(space) or "i" in run.roles.summed:
        raise run.refusal(name, "write this sum over an index, as in sum_{i=1}^n")
    run.seen.paired |= letters
    _, size, _ = _bounds(run, name, (Name("i"), Sign("in"), *space), None)

    def observed(node: Node) -> Node:
        is_paired = node.kind == Kind.NAME and node.text in letters
        return Node(Kind.MEMBER, node.text, (index,)) if is_paired else node

    return Node(
        Kind(name.text), "", (_body(run, name, letters).changed(observed), index, ONE, size)
    )


def _variable(run: Cursor, name: Item, items: Items, *kinds: Kind) -> Node:
    variable = run.value(items, name.end)
    if variable.kind not in (Kind.NAME, *kinds) or variable.text == "e":
        raise run.refusal(name, f"{variable} cannot be the variable here; give it a letter")
    return variable


def _limit(run: Cursor, name: Name, below: Items) -> Node:
    sides = {"->": "", "from above": "+", "from below": "-"}
    if (place := find(below, *sides)) is None:
        raise run.refusal(name, r"write a limit as \lim_{x \to 0}")
    variable = _variable(run, name, below[:place])
    point, side = with_side(below[place + 1 :])
    args = _body(run, name, {variable.text}), variable, run.value(point, name.end)
    side = side or sides[sign_of(below[place])]
    if not side:
        doubt_side(run, variable, point)
    return Node(Kind.LIMIT, side, args)


def doubt_side(run: Cursor, variable: Node, point: Items) -> None:
    """With 0 < p < 1, or with log p, a limit at 0 is hardly meant from both sides."""
    has_edge = variable.text in run.roles.restricted or re.search(
        "log|ln|sqrt", run.source.formulas
    )
    for label, sign in (("From above", "^+"), ("From below", "^-")):
        if point and has_edge:
            fix = run.source.edited(label, [(point[-1].end, point[-1].end, sign)])
            run.source.doubt(point[0].start, "is the limit meant from one side only?", fix)


def _optimum(run: Cursor, name: Name, below: Items) -> Node:
    """It reaches to the end of its side. A range under it joins `where`."""
    letters = tuple(item for item in below if isinstance(item, Name))
    variable = _variable(run, name, letters[:1])
    space = lone_name(below[2:]) if sign_of(at(below, 1)) == "in" else None
    if space and (space.text not in ("Theta", "R") or space.subscripts):
        raise run.refusal(name, f"write out the range of {variable}, as in 0 < {variable} < 1")
    limited = run.statement(below) if len(below) > 1 and not space else None
    run.seen.ranges.setdefault(variable.text, set()).add(limited)
    if len(run.seen.ranges[variable.text]) > 1:
        raise run.refusal(name, f"{variable} has another range elsewhere; state one, in where")
    return Node(Kind(name.text), "", (run.value_up_to(len(run.items)), variable))


def _gradient(run: Cursor, name: Name, below: Items) -> Node:
    order = run.exponent().text if run.takes("^") else "1"
    argument = run.peek(1)
    if not below and isinstance(argument, Group) and name_of(run.peek()):
        below = argument.items
    if order not in ("1", "2") or not lone_name(below):
        raise run.refusal(name, r"write a gradient with its variable, as in \nabla_w R")
    variable = _variable(run, name, below, Kind.MEMBER)
    body = _differentiated(run, name)
    if run.roles.arrays and variable.kind == Kind.NAME:
        is_second = order == "2" or name.text == "hessian"
        return Node(Kind.HESSIAN if is_second else Kind.GRAD, "", (body, variable))
    for _ in range(2 if name.text == "hessian" else int(order)):
        body = Node(Kind.DIFF, "", (body, variable))
    return body


def _order(run: Cursor, items: Items) -> tuple[int, Items]:
    """The 2 of ^2 at the start, and the items after it."""
    if sign_of(at(items, 0)) != "^":
        return 1, items
    order = run.value(items[1:2], items[0].end)
    if order.text not in tuple("12345678"):
        raise run.refusal(items[0], "the order of a derivative is a number from 1 to 8")
    return int(order.text), items[2:]


def derivative(run: Cursor, fraction: Fraction) -> Node:
    """A fraction of two ∂."""
    order, top = _order(run, fraction.top[1:])
    variables: list[Node] = []
    for part in split(fraction.bottom, "∂")[1:]:
        end = find(part, "^") or len(part)
        count, rest = _order(run, part[end:])
        variables += [_variable(run, fraction, part[:end] + rest, Kind.MEMBER, Kind.APPLY)] * count
    if order != len(variables):
        problem = "the orders above and below differ. To differentiate in a power, give it a letter"
        raise run.refusal(fraction, problem)
    if name := lone_name(top):
        _check_point(run, fraction, name, order)
    body = run.value(top) if top else _differentiated(run, fraction)
    for variable in variables:
        is_array = variable.kind == Kind.NAME and variable.text in {*run.roles.arrays}
        body = Node(Kind.GRAD if is_array else Kind.DIFF, "", (body, variable))
    return body


def _check_point(run: Cursor, fraction: Fraction, name: Name, order: int) -> None:
    """In dr/dc (1/2), the bracket may be a factor, or the point at which r' is taken."""
    bracket, source = run.peek(), run.source
    if not isinstance(bracket, Group) or bracket.opening != "(":
        return
    if len(bracket.items) == 1 or run.roles.label(name) in run.roles.functions:
        primed = source.typed(name.start, name.end) + "'" * order
        raise source.question(
            fraction.start,
            "is the bracket the point at which the derivative is taken, or a factor?",
            source.edited("The point", [(fraction.start, fraction.end, primed)]),
            source.edited("A factor", [(bracket.start, bracket.start, "·")]),
        )


def _differentiated(run: Cursor, head: Item) -> Node:
    """What follows d/dx: the rest of its term, unless a bracket or a * suggests an earlier end."""
    start, end, first = run.place, run.term_end(run.place), run.take()
    run.place = start
    short = find(run.items[start:end], "*")
    if is_group(first, "(", "[", "{"):
        run.factor()
        short = run.place - start if run.place < end else None
        run.place = start
    if short:
        raise ask_reach(run, head, first.start, run.items[start + short - 1].end, end)
    if end < len(run.items) and not isinstance(first, Group):
        reach = ask_reach(run, head, first.start, run.items[end - 1].end, len(run.items))
        if not any(sign_of(item) == "∂" for item in walk(run.items[end:])):
            raise run.source.question(head.start, reach.problem, *reversed(reach.fixes))
    return run.value_up_to(end)
