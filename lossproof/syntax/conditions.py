"""The conditions that stand beside a formula, and the items of `where`."""

from __future__ import annotations

from dataclasses import replace

from lossproof.syntax.formulas import LINKS, OPERATORS, STATES, Rows, trimmed
from lossproof.syntax.latex.lexer import is_latex
from lossproof.syntax.names import BUILT_IN
from lossproof.syntax.problem import Doubt
from lossproof.syntax.source import IN_GENERAL, Source, assuming
from lossproof.syntax.surface import (
    RELATIONS,
    Group,
    Item,
    Items,
    Name,
    Number,
    Sign,
    at,
    find,
    has,
    is_group,
    lone_name,
    name_of,
    sign_of,
    split,
    walk,
)
from lossproof.syntax.tree import ARROWS


def without_conditions(row: Items, rows: Rows, source: Source) -> Items:
    """What follows "for" or "where" is assumed, and so is a range or a bound after a comma."""
    for place, item in enumerate(row):
        sign = sign_of(item)
        if sign not in ("where", "forall", ",", ";", ".", "gap"):
            continue
        before, rest = trimmed(row[:place]), trimmed(row[place + 1 :])
        if len(rest) == 1 and isinstance(rest[0], Group) and has(rest[0].items, *STATES):
            rest = rest[0].items
            sign = "where" if sign == "gap" and before and _is_point(rest) else sign
        if sign in ("where", "forall") and (_is_range(rest) or not has(rest, *STATES)):
            return (*before, Sign("forall", start=item.start, end=item.end), *rest)
        if sign == "where" or (sign == "forall" and before):
            if (end := find(rest, ";")) is not None:
                raise source.error(rest[end].start, "give what follows the ; a line of its own")
            _check_condition(item, rest, source)
            rows.conditions.append(rest)
            return before
        if not (has(before, *STATES) and has(rest, *STATES)) or sign_of(before[-1]):
            continue
        if sign_of(rest[0]) in (*LINKS, *OPERATORS, "where", "forall") and sign_of(rest[0]) != "-":
            return without_conditions(before + rest, rows, source)
        if sign == ".":
            continue
        _check_list(before, item, rest, rows, source)
        if is_condition(rest, rows):
            _check_answer(before, rest, rows, source)
            rows.conditions.append(rest)
            return before
        then = source.edited('It means "so"', [(before[-1].end, rest[0].start, " so ")])
        source.doubt(item.start, "does what follows the comma follow from what is before?", then)
        return without_conditions(
            (*before, replace(Sign("and"), start=item.start), *rest), rows, source
        )
    return row


def _check_condition(word: Item, condition: Items, source: Source) -> None:
    """ "With equality at x = 1" and "where p = σ(z) = …" claim something, so are not assumed."""
    first = split(condition, "where", ",", "and", "or")[0]
    if sign_of(at(condition, len(first))) == "where" and not has(first, *STATES):
        fix = source.edited("It is a remark", [(word.start, word.start, "# ")])
        question = f'is "{source.typed(word.start, condition[-1].end)}" a remark? Put it after a #'
        raise source.question(word.start, question, fix)
    sides = split(first, "=")
    if sides[2:] and not lone_name(sides[1]):
        problem = "a condition would be assumed unchecked; give this calculation a line of its own"
        raise source.error(first[0].start, problem)


def _check_answer(before: Items, rest: Items, rows: Rows, source: Source) -> None:
    """While 3x > 6 is being solved, ", x > 2" may be the answer, which must not be assumed."""
    last = split(before, *ARROWS)[-1]
    relations = {sign_of(item) for item in last} & {*RELATIONS}
    letters = {name_of(item) for item in walk(last)} - {"", "e", "sigma", *BUILT_IN}
    lists_roots = (
        is_group(rest[-1], "{") and isinstance(last[-1], Number) and not lone_name(last[:-2])
    )
    numbers = {item.digits for item in walk(rest) if isinstance(item, Number)}
    is_bound = isinstance(last[-1], Number) and numbers not in ({"0"}, {"0", "1"})
    is_solving = (rows.formulas or last != before or is_bound) and sign_of(last[0]) not in RELATIONS
    is_alike = letters == {name_of(item) for item in walk(rest)} - {""}
    if is_solving and is_alike and (lists_roots or relations <= {"<", ">", "<=", ">="}):
        word = r" \text{ for } " if is_latex(source.formulas) else " for "
        span, typed = (before[-1].end, rest[0].start), source.typed(rest[0].start, rest[-1].end)
        raise source.question(
            rest[0].start,
            f"is {typed} the answer, or an assumption?",
            source.edited("The answer", [(*span, " <=> ")]),
            source.edited("An assumption", [(*span, word)]),
        )


def _is_point(items: Items) -> bool:
    """Whether it gives a letter a value, as x = 1 does."""
    return items[1:2] == (Sign("="),) and not any(map(name_of, walk(items[1:])))


def _is_range(items: Items) -> bool:
    """Whether it is k = 1, …, g or k ∈ {1, …, g}."""
    dotted = any(sign_of(item) == "..." for item in walk(items))
    return dotted and sign_of(at(items, 1)) in ("=", "in")


def is_condition(items: Items, rows: Rows) -> bool:
    """Whether it declares a letter, or bounds it by numbers. One that a line gives is not free."""
    given = {f.items[0] for f in rows.formulas if f.items[1:2] == (Sign("="),) and not f.link}
    if has(items, "in") and (items[0] in given or is_group(at(items, 1), "(")):
        return False
    sides = split(items, *RELATIONS, ",")
    bounds = all(lone_name(side) or not any(map(name_of, walk(side))) for side in sides)
    declares = has(items, "in", "~", ":=", "...")
    return not has(items, *ARROWS) and (declares or (bounds and not has(items, "=")))


def _check_list(before: Items, comma: Item, rest: Items, rows: Rows, source: Source) -> None:
    """In x = 2, x = -2 the comma does not mean "and". Nor does it in x1 = 2, x2 = -2."""
    first, second = split(before, *ARROWS)[-1], rest
    letters = {name_of(at(side, 0)).rstrip("0123456789") for side in (first, second)}
    is_answer = first[:1] == second[:1] or bool(rows.formulas) or has(before, *ARROWS)
    is_answer &= len(letters) == 1 and letters != {""}
    relations = {sign_of(at(side, 1)) for side in (first, second)}
    are_bounds = relations <= {"<", ">", "<=", ">="} and first[:1] == second[:1]
    if is_answer and (relations <= {"=", "~="} or (are_bounds and len(first) <= len(second) + 2)):
        word = r" \text{ %s } " if is_latex(source.formulas) else " %s "
        span = before[-1].end, rest[0].start
        fixes = (source.edited(w, [(*span, word % w)]) for w in ("or", "and"))
        raise source.question(comma.start, 'does the comma mean "or" or "and"?', *fixes)


def check_cases(cases: list[tuple[Items, Items]], rows: Rows, source: Source) -> None:
    """A condition holds in every line, so two on the same letter would narrow each other.

    One such as x = 1 would leave the other statements checked at that point alone.
    """
    if not cases or rows.formulas[0].link:
        return
    word, moved, removed = r"\text{if }" if is_latex(source.formulas) else "if", [], []
    typed = [source.typed(condition[0].start, condition[-1].end) for _, condition in cases]
    for (claim, condition), said in zip(cases, typed, strict=True):
        moved.append((claim[0].start, claim[0].start, f"{word} {said}: "))
        removed.append((claim[-1].end, source.lines[source.line(condition[0].start) - 1][1], ""))
    *earlier, last = (formula.items for formula in rows.formulas if formula.link not in RELATIONS)
    conditions, start = {condition for _, condition in cases}, cases[-1][1][0].start
    letters = [name for items in conditions for name in {*map(name_of, walk(items))} - {""}]
    if len(letters) > len({*letters}) or (earlier and any(map(_is_point, conditions))):
        question = "are these lines separate cases? A condition after a line holds in all lines"
        raise source.question(
            start, question, source.edited("They are separate cases", moved + removed)
        )
    is_solved = name_of(last[0]) in letters and sign_of(at(last, 1)) in RELATIONS
    if earlier and not (is_solved or cases[1:]) and has(cases[0][1], "<", ">", "<=", ">="):
        following = source.line(start) + 1
        is_apart = any(
            not f.link and source.line(f.items[0].start) == following for f in rows.formulas
        )
        marks = [source.with_reason(following, IN_GENERAL)] if is_apart else []
        others = source.edited("Only in its own", moved + removed + marks)
        everywhere = assuming(source.written, "In all of them", *typed)
        everywhere = replace(everywhere, text=source.edited("", removed).text)
        question = f"does {typed[0]} hold in all the lines, or only in its own?"
        source.points.append(Doubt(question, (others, everywhere), source.place(start)))


def items_of(run: Items, source: Source) -> list[Items]:
    """The items of `where`. A comma also stands in k = 1, …, g, in a, b > 0 and in y | x, z ~ …"""
    items: list[Items] = []
    subjects: list[Items] = []
    for part in filter(None, map(trimmed, split(run, ",", ";", "row", "where"))):
        if items and _belongs(items[-1], part):
            items[-1] += (Sign(","), *part)
        elif has(part, *STATES, "|") or name_of(part[0]) in ("smooth", "constant", "forall"):
            start = find(part, *STATES) or len(part)
            if items:
                _check_bounds(items[-1], part, source)
            items += [subject + part[start:] for subject in subjects] + [part]
            subjects = []
        else:
            subjects.append(part)
    return items + subjects


def _belongs(item: Items, part: Items) -> bool:
    listed = sign_of(item[-1]) == "..." or sign_of(part[0]) in ("...", "forall")
    counted = len(part) == 1 and (isinstance(part[0], Number) or has(item, "forall"))
    return listed or counted or (has(item, "|") and not has(item, *STATES))


def _check_bounds(first: Items, second: Items, source: Source) -> None:
    match first, second:
        case (Number(), Sign("<" | "<="), Name()), (Name(), Sign("<" | "<="), Number()):
            low, high = (source.typed(a.start, b.end) for a, b in (first[:2], second[1:]))
            span = first[2].end, second[0].start
            both = source.edited("Both lie in between", [(*span, f" {high}, {low} ")])
            each = source.edited("Each has one bound", [(*span, " and ")])
            question = f"does {source.typed(first[0].start, second[2].end)} bound both letters?"
            raise source.question(first[0].start, question, both, each)
