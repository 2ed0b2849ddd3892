"""The text, cut into rows, and the rows into formulas."""

from __future__ import annotations

import itertools
import re
from dataclasses import replace

from lossproof.syntax import sizes
from lossproof.syntax.conditions import check_cases, is_condition, items_of, without_conditions
from lossproof.syntax.formulas import LINKS, OPERATORS, STATES, Formula, Rows, trimmed
from lossproof.syntax.lexing import text_items, where_items
from lossproof.syntax.names import CONCLUDING
from lossproof.syntax.points import doubt_point
from lossproof.syntax.prose import Phrases
from lossproof.syntax.remarks import Remarks
from lossproof.syntax.source import Source, assuming
from lossproof.syntax.spellings import check_spellings
from lossproof.syntax.surface import (
    RELATIONS,
    Group,
    Item,
    Items,
    Sign,
    at,
    find,
    has,
    sign_of,
    split,
    word_of,
)
from lossproof.syntax.tree import ARROWS


def rows_of(source: Source) -> Rows:
    """The reasons that it finds are added to those of `source`."""
    check_spellings(source)
    rows = Rows()
    cases: list[tuple[Items, Items]] = []  # the rows that have a condition of their own
    chain: Items = ()
    text, where = text_items(source), where_items(source)
    for row in _joined(_without_words(text, where, rows, source), rows, source):
        count, claim = len(rows.conditions), without_conditions(row, rows, source)
        if claim and rows.conditions[count:] and sign_of(claim[0]) not in LINKS:
            cases.append((claim, rows.conditions[-1]))
        chain = claim if claim and sign_of(claim[0]) not in RELATIONS else chain + claim
        if chain and rows.conditions[count:]:
            introduces = any(word_of(item) in ("where", "with") for item in row)
            earlier = [formula.items for formula in rows.formulas]
            doubt_point(chain, rows.conditions[-1], earlier, introduces, source)
        rows.formulas += _formulas(claim, rows.formulas)
        if len(rows.formulas) > sizes.LINES:
            raise source.error(0, f"the text is past the limit of {sizes.LINES} steps")
    check_cases(cases, rows, source)
    if re.search(r"\\(under|over)brace", source.formulas):
        source.given.append("The formulas at the braces were not checked.")
    for condition in rows.conditions:
        said = source.typed(condition[0].start, condition[-1].end)
        line = source.line(condition[0].start)
        if source.written.strict:
            raise source.error(condition[0].start, "here a line cannot add an assumption")
        source.given.append(f"Line {line} assumes {said}, and that holds in every line.")
    runs = [*rows.conditions, where]
    rows.conditions = [item for run in runs for item in items_of(run, source)]
    return rows


def _without_words(text: Items, where: Items, rows: Rows, source: Source) -> list[Items]:
    written = list(filter(trimmed, split(text, "row")))
    if long := next((row for row in written if len(row) > sizes.LINE_CHARACTERS), None):
        raise source.error(long[0].start, "past the limit on the length of a line")
    phrases, remarks = Phrases(text, where, source), Remarks(rows, source)
    is_continued = (
        sign_of(at(trimmed(split(row, ":")[-1]), 0)) in RELATIONS for row in written[1:]
    )
    found = list(map(remarks.removed, map(phrases.joined, written, [*is_continued, False])))
    remarks.unchecked.finish()
    return found


def _joined(lines: list[Items], rows: Rows, source: Source) -> list[Items]:
    """A row that is broken at an operator is put together again."""
    joined: list[Items] = []
    is_after_preamble = False
    case: Items = ()
    cases = sum(sign_of(at(line, 0)) == "where" for line in lines)
    for written in filter(trimmed, lines):
        row = trimmed(case + written)
        if case := _opens_case(row, bool(joined) or cases > 1, source):
            continue
        if not joined and _is_preamble(written, row, rows) and not source.written.strict:
            rows.conditions.append(trimmed(row[1:]) if sign_of(row[0]) == "given" else row)
            is_after_preamble = True
            continue
        is_arrow = is_after_preamble and sign_of(at(row, 0)) == "=>"
        if not joined and (is_arrow or word_of(at(row, 0)) in (*CONCLUDING, "gives", "yields")):
            row = trimmed(row[1:])
        _check_gaps(row, source)
        if joined and sign_of(at(row, 0)) == "and" and not has(joined[-1], "given", "if", *ARROWS):
            row = row[1:]  # Joined to the line before, it might be taken as given with it.
        row = _as_case(tuple(_as_arrow(item) for item in row))
        if row and joined and sign_of(joined[-1][-1]) in LINKS:
            joined[-1], link = trimmed(joined[-1][:-1]), joined[-1][-1]
            row = row if sign_of(row[0]) == sign_of(link) else (link, *row)
            joined[:] = filter(None, joined)
        if row and joined and _continues(joined[-1], row, source.has_row_ends):
            repeated = sign_of(joined[-1][-1]) == sign_of(row[0]) in ("+", "*")
            joined[-1] += row[1:] if repeated else row
        elif row:
            if joined[1:] and sign_of(row[0]) in RELATIONS:
                _check_new_start(joined[-2], joined[-1], source)
            joined.append(row)
    if case:
        start, typed = case[0].start, source.typed(case[1].start, case[-2].end)
        moved = source.edited("", [(start, case[-2].end, "")])
        everywhere = replace(assuming(source.written, "It does", typed), text=moved.text)
        question = f"does {typed} hold in the lines above it?"
        raise source.question(start, question, replace(moved, label="It does not"), everywhere)
    return joined


def _opens_case(row: Items, may_open: bool, source: Source) -> Items:
    """A line such as "When z = 0," goes with the next one. It says nothing of the lines above."""
    is_alone = sign_of(at(row, 0)) == "where" and not has(row, ",", ":", "...", *ARROWS)
    if not (may_open and is_alone and has(row, "=")):
        return ()
    after = source.formulas[row[-1].end :].lstrip(" $")
    opens = source.typed(row[0].start, row[0].end).removeprefix(r"\text{")[0].isupper()
    return (*row, replace(Sign(":"), start=row[-1].end)) if opens or after[:1] in (",", ":") else ()


def _is_preamble(written: Items, row: Items, rows: Rows) -> bool:
    """Whether it is "let x > 0" or the like. "Suppose" may start a proof by contradiction."""
    first = at(written, 0)
    is_word = word_of(first) in ("let", "assume", "given")
    bounds = trimmed(row[1:]) if sign_of(at(row, 0)) == "given" else row
    return is_word and bool(bounds) and is_condition(bounds, rows) and not has(bounds, ":=")


def _check_gaps(row: Items, source: Source) -> None:
    """In "a = b   c = d", two formulas may stand side by side. Otherwise b and c multiply."""
    relations = [place for place, item in enumerate(row) if sign_of(item) in STATES] or [0]
    for left, right in itertools.pairwise(row[relations[0] : relations[-1]]):
        gap = source.formulas[left.end : right.start]
        if not (sign_of(left) or sign_of(right)) and re.search(r"[\n&\t]|   |\\[; ]", gap):
            signs = {"A new formula": ", ", "A factor": " · "}
            fixes = (source.edited(s, [(left.end, left.end, sign)]) for s, sign in signs.items())
            question = "does a new formula start here, or is this a factor?"
            if re.search("[\n&]", gap):
                raise source.question(right.start, question, *fixes)
            if not isinstance(right, Group):
                source.doubt(right.start, question, *fixes)


def _check_new_start(before: Items, row: Items, source: Source) -> None:
    """A value that starts with a minus may start a calculation, or end the one before."""
    if sign_of(row[0]) == "-" and not has(row, *STATES):
        start, end = row[0].start, row[-1].end
        raise source.question(
            start,
            "does this line go on from the one before, or start a new calculation?",
            source.edited("It goes on", [(before[-1].end, start, " ")]),
            source.edited("It starts a new one", [(start, start, "("), (end, end, ")")]),
        )


def _as_arrow(item: Item) -> Item:
    return Sign("=>", start=item.start, end=item.end) if sign_of(item) == "->" else item


def _as_case(row: Items) -> Items:
    """In "if y = 1 then …" and "y = 1: …", the condition is that of a case of its own."""
    has_word = sign_of(at(row, 0)) == "where"
    end = find(row, ":", "=>", ",") if has_word else find(row, ":")
    if not end or not has(row[:end], *RELATIONS) or has(row[:end], "forall"):
        return row
    condition, claim = row[1 if has_word else 0 : end], row[end + 1 :]
    arrow = () if sign_of(at(claim, 0)) == "=>" else (replace(Sign("=>"), start=row[end].start),)
    return (replace(Sign("if"), start=row[0].start), *condition, *arrow, *claim)


def _continues(before: Items, row: Items, is_aligned: bool) -> bool:
    if sign_of(row[0]) == "-" and sign_of(before[-1]) not in OPERATORS:
        return is_aligned and not (has(before, *STATES) and has(row, *STATES))
    return sign_of(before[-1]) in OPERATORS or sign_of(row[0]) in (*OPERATORS, "forall")


def _formulas(row: Items, earlier: list[Formula]) -> list[Formula]:
    """A row is cut at its arrows. One that starts with a relation is also cut at its relations."""
    row = tuple(item for item in row if sign_of(item) != "gap")
    found = []
    while row:
        link = sign_of(row[0]) if sign_of(row[0]) in LINKS else ""
        start = 1 if link else 0
        end = find(row[start:], *ARROWS)
        part = row[start:] if end is None else row[start : start + end]
        if link in RELATIONS and earlier and has(part, "and", "or", "±", "in", "forall"):
            earlier[-1] = replace(earlier[-1], items=(*earlier[-1].items, row[0], *part))
        else:
            part = split(part, *RELATIONS)[0] if link in RELATIONS else part
            opening = sign_of(part[0]) if has(part[:1], "given", "if") else ""
            items = trimmed(part[1:]) if opening else part
            items = items or (Sign("end", start=row[0].end),)
            found.append(Formula(link, items, opening, word_of(row[0]) in CONCLUDING))
        row = row[start + len(part) :]
    return found
