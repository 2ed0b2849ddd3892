"""The text, cut into formulas, the conditions beside them, and reasons; `where`, cut into items."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from lossproof.syntax import sizes
from lossproof.syntax.latex.lexer import is_latex, latex_items
from lossproof.syntax.latex.macros import course_macros
from lossproof.syntax.names import CONCLUDING
from lossproof.syntax.plain import plain_items
from lossproof.syntax.points import doubt_point
from lossproof.syntax.problem import Doubt
from lossproof.syntax.source import Source, assuming
from lossproof.syntax.spellings import check_spellings
from lossproof.syntax.surface import (
    RELATIONS,
    Group,
    Item,
    Items,
    Name,
    Number,
    Prose,
    Sign,
    at,
    find,
    has,
    is_group,
    lone_name,
    name_of,
    nested,
    rewritten,
    sign_of,
    split,
    walk,
    word_of,
)
from lossproof.syntax.tree import ARROWS

_LINKS = (*RELATIONS, *ARROWS)
_STATES = (*RELATIONS, "in", "~", ":=")
_OPERATORS = ("+", "-", "*", "/", "and", "or")
_PUNCTUATION = (",", ";", ".", ":", "gap")
_UNITS = ("bit", "bits", "nat", "nats")
_NAMES_A_UNIT = re.compile(rf"(?i)\b({'|'.join(_UNITS)})\b")
_SHAPE_WITH_X = re.compile(
    r"((?:in|∈)[^,^=]*[Rℝ]\}? *\^ *[({] *\w+? *)[xX](?= *\w+ *[)}])"
)  # n x d
_COMPARED = r" *(?:[<>!]?=|[<>≤≥≠]|\\[gln]eq?) *"
_BOUND = re.compile(
    rf"(?:^|(?<=[a-z]{{2}} ))([-0-9.]+{_COMPARED})?\\?[^\W\d]+{_COMPARED}-?[0-9.]+$"
)
_STARTS_A_REASON = re.compile(r"(?i)(by|since|because|as|using|from|always)\b")


@dataclass(frozen=True)
class Formula:
    """`link` is the relation or the arrow before it, if there is one."""

    link: str
    items: Items
    opening: str = ""  # "given" or "if"
    concludes: bool = False


@dataclass
class Rows:
    formulas: list[Formula] = field(default_factory=list)
    conditions: list[Items] = field(default_factory=list)  # also the items of `where`
    units: list[Item] = field(default_factory=list)

    def roots(self) -> list[Items]:
        return [*(formula.items for formula in self.formulas), *self.conditions]

    def rewrite(self, change: Callable[[Items], Items]) -> None:
        self.formulas = [replace(f, items=rewritten(f.items, change)) for f in self.formulas]
        self.conditions = [rewritten(item, change) for item in self.conditions]


def rows_of(source: Source) -> Rows:
    """The reasons that it finds are added to those of `source`."""
    check_spellings(source)
    rows = Rows()
    cases: list[tuple[Items, Items]] = []  # the rows that have a condition of their own
    chain: Items = ()
    for row in _joined(source, rows):
        count, claim = len(rows.conditions), _without_conditions(row, rows, source)
        if claim and rows.conditions[count:] and sign_of(claim[0]) not in _LINKS:
            cases.append((claim, rows.conditions[-1]))
        chain = claim if claim and sign_of(claim[0]) not in RELATIONS else chain + claim
        if chain and rows.conditions[count:]:
            introduces = any(word_of(item) in ("where", "with") for item in row)
            earlier = [formula.items for formula in rows.formulas]
            doubt_point(chain, rows.conditions[-1], earlier, introduces, source)
        rows.formulas += _formulas(claim, rows.formulas)
        if len(rows.formulas) > sizes.LINES:
            raise source.error(0, f"the text is past the limit of {sizes.LINES} steps")
    _check_cases(cases, len([f for f in rows.formulas if f.link not in RELATIONS]), source)
    _doubt_reasons(source)
    if re.search(r"\\(under|over)brace", source.formulas) or any(
        re.match(r"\\text\{[^{}]*\$", source.formulas[start:]) for start, _ in source.reasons
    ):
        source.given.append("The formulas in remarks and at braces were not checked.")
    for condition in rows.conditions:
        said = source.typed(condition[0].start, condition[-1].end)
        line = source.line(condition[0].start)
        if source.written.strict:
            raise source.error(condition[0].start, "here a line cannot add an assumption")
        source.given.append(f"Line {line} assumes {said}, and that holds in every line.")
    runs = [*rows.conditions, _where(source)]
    rows.conditions = [item for run in runs for item in _items(run, source)]
    return rows


def _doubt_reasons(source: Source) -> None:
    """A reason assumes nothing, but whoever writes "since x > 0" would not accept x = -1."""
    for start, reason in source.reasons:
        if (bound := _BOUND.search(reason)) and not source.written.strict:
            fix = assuming(source.written, f"Assume {bound[0]}", bound[0])
            source.doubt(start, f"is {bound[0]} an assumption? A reason does not make one", fix)
        elif re.match(r"(?i)(for|if|when) (positive|negative|non)", reason):
            question = f'is "{reason}" an assumption? Put it into where, in symbols'
            source.doubts.append(Doubt(question, (), source.place(start), source.line(start)))


def _check_cases(cases: list[tuple[Items, Items]], statements: int, source: Source) -> None:
    """A condition holds in every line, so two on the same letter would narrow each other.

    One such as x = 1 would leave the other statements checked at that point alone.
    """
    conditions = {condition for _, condition in cases}
    letters = [name for items in conditions for name in {*map(name_of, walk(items))} - {""}]
    if len(letters) > len({*letters}) or (statements > 1 and any(map(_is_point, conditions))):
        word = r"\text{if }" if is_latex(source.formulas) else "if"
        edits = []
        for claim, condition in cases:
            typed = source.typed(condition[0].start, condition[-1].end)
            edits.append((claim[0].start, claim[0].start, f"{word} {typed}: "))
            edits.append((claim[-1].end, source.lines[source.line(condition[0].start) - 1][1], ""))
        question = "are these lines separate cases? A condition after a line holds in all lines"
        fix = source.edited("They are separate cases", edits)
        raise source.question(cases[-1][1][0].start, question, fix)


def _flat(source: Source, text: str, start: int) -> list[Item]:
    text = _SHAPE_WITH_X.sub(r"\1×", text)
    if not is_latex(text):
        return list(plain_items(text, start))
    macros = "\n".join(filter(None, (course_macros(), source.written.macros)))
    return latex_items(text, macros, start)


def _text(source: Source) -> Items:
    """Each line is plain text or LaTeX on its own, unless the LaTeX spans several."""
    text = source.formulas
    lines = list(re.finditer(".+", text))
    spans = any(line[0].count("{") != line[0].count("}") for line in lines)
    if source.has_row_ends or (is_latex(text) and (spans or re.search(r"\\(begin|def|new)", text))):
        end = "" if source.has_row_ends else "row"
        flat = [Sign(end) if sign_of(item) == "line" else item for item in _flat(source, text, 0)]
        return nested(item for item in flat if item != Sign(""))
    flat = []
    for line in lines:
        sizes.check_length(line[0], source.place(line.start()))
        flat += [*_flat(source, line[0], line.start()), Sign("row")]
    return nested(flat)


def _where(source: Source) -> Items:
    """Each item is plain text or LaTeX on its own, so that a fix can add one to either."""
    where, flat = source.written.where, list[Item]()
    sizes.check_length(where, source.place(source.where_start))
    depth = start = 0
    for sign in re.finditer(r"\\,|[][(){},]|\Z", where):
        depth += (sign[0] in ("(", "[", "{")) - (sign[0] in (")", "]", "}"))
        if (sign[0] == "," and depth <= 0) or not sign[0]:
            comma = source.where_start + sign.start()
            flat += _flat(source, where[start : sign.start()], source.where_start + start)
            flat.append(Sign(",", start=comma, end=comma + 1))
            start = sign.end()
    return nested(item for item in flat if sign_of(item) not in ("line", "gap"))


def _joined(source: Source, rows: Rows) -> list[Items]:
    """The rows without their reasons. One that is broken at an operator is put together again."""
    joined: list[Items] = []
    is_after_preamble = False
    for written in split(_text(source), "row"):
        if len(written) > sizes.LINE_CHARACTERS:
            raise source.error(written[0].start, "past the limit on the length of a line")
        row = _trimmed(_without_words(_trimmed(written), rows, source))
        if not joined and _is_preamble(written, row, rows) and not source.written.strict:
            rows.conditions.append(_trimmed(row[1:]) if sign_of(row[0]) == "given" else row)
            is_after_preamble = True
            continue
        if is_after_preamble and not joined and sign_of(at(row, 0)) == "=>":
            row = _trimmed(row[1:])
        _check_gaps(row, source)
        row = _as_case(tuple(_as_arrow(item) for item in row))
        if row and joined and sign_of(joined[-1][-1]) in _LINKS:
            joined[-1], link = joined[-1][:-1], joined[-1][-1]
            row = row if sign_of(row[0]) == sign_of(link) else (link, *row)
            joined[:] = filter(None, joined)
        if row and joined and _continues(joined[-1], row, is_latex(source.formulas)):
            repeated = sign_of(joined[-1][-1]) == sign_of(row[0]) in ("+", "*")
            joined[-1] += row[1:] if repeated else row
        elif row:
            if joined[1:] and sign_of(row[0]) in RELATIONS:
                _check_new_start(joined[-2], joined[-1], source)
            joined.append(row)
    return joined


def _is_preamble(written: Items, row: Items, rows: Rows) -> bool:
    """Whether it is "let x > 0" or the like. "Suppose" may start a proof by contradiction."""
    first = at(written, 0)
    is_word = word_of(first) in ("let", "assume", "given")
    bounds = _trimmed(row[1:]) if sign_of(first) == "given" else row
    return is_word and bool(bounds) and _is_condition(bounds, rows) and not has(bounds, ":=")


def _check_gaps(row: Items, source: Source) -> None:
    """In "a = b   c = d", two formulas may stand side by side. Otherwise b and c multiply."""
    relations = [place for place, item in enumerate(row) if sign_of(item) in _STATES] or [0]
    for left, right in itertools.pairwise(row[relations[0] : relations[-1]]):
        gap = source.formulas[left.end : right.start]
        if not (sign_of(left) or sign_of(right)) and re.search(r"[\n&\t]|   |\\[; ]", gap):
            signs = {"A new formula": ", ", "A factor": " · "}
            fixes = (source.edited(s, [(left.end, left.end, sign)]) for s, sign in signs.items())
            question = "does a new formula start here, or is this a factor?"
            if re.search("[\n&]", gap):
                raise source.question(right.start, question, *fixes)
            source.doubt(right.start, question, *fixes)


def _check_new_start(before: Items, row: Items, source: Source) -> None:
    """A value that starts with a minus may start a calculation, or end the one before."""
    if sign_of(row[0]) == "-" and not has(row, *_STATES):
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


def _continues(before: Items, row: Items, in_latex: bool) -> bool:
    if sign_of(row[0]) == "-" and sign_of(before[-1]) not in _OPERATORS:
        return in_latex and not (has(before, *_STATES) and has(row, *_STATES))
    return sign_of(before[-1]) in _OPERATORS or sign_of(row[0]) in (*_OPERATORS, "forall")


def _trimmed(row: Items) -> Items:
    kept = [place for place, item in enumerate(row) if sign_of(item) not in (*_PUNCTUATION, "let")]
    return row[kept[0] : kept[-1] + 1] if kept else ()


def _without_words(row: Items, rows: Rows, source: Source) -> Items:
    """Words are a reason or a unit. No formula may go on after them, since it would be lost."""
    kept: list[Item] = []
    for place, item in enumerate(row):
        before, rest = _trimmed(row[:place]) if _may_be_words(item) else (), row[place + 1 :]
        is_note = sign_of(at(rest, 0)) in ("+", "-", "*", "/", ":") and not has(rest, *_LINKS, "|")
        if sign_of(item) == "|" and is_note:
            source.reasons.append((item.start, source.typed(rest[0].start, rest[-1].end)))
            break  # a note in the margin, such as | *c
        words = _words(item, at(row, place - 1), source) if _may_be_words(item) else ""
        if not words:
            kept.append(item)
            continue
        following = _trimmed(rest)
        goes_on = following and sign_of(following[0]) not in (*_LINKS, "where")
        if is_unit := _NAMES_A_UNIT.search(words):
            rows.units.append(item)
            goes_on = following and not all(map(_may_be_words, following))
        if before and goes_on and sign_of(before[-1]) not in (*ARROWS, "given"):
            problem = f'a formula goes on after "{words}"; give it a line of its own, or put it '
            raise source.error(following[0].start, problem + "into the reason")
        if not is_unit and not _STARTS_A_REASON.match(words):
            _check_set_apart(item, at(kept, len(kept) - 1), source)
        source.reasons.append((item.start, words))
    return tuple(kept)


def _check_set_apart(words: Item, before: Item | None, source: Source) -> None:
    """Words right after a value may change it, as "squared" and "million" do."""
    if isinstance(words, Prose) and before and not sign_of(before) and words.text[0] != "(":
        fix = source.edited("It is a remark", [(words.start, words.start, r"\quad ")])
        question = f'is "{words.text}" a remark? If it is part of the value, write it in symbols'
        raise source.question(words.start, question, fix)


def _may_be_words(item: Item) -> bool:
    is_word = isinstance(item, Name) and (item.font == "upright" or item.text in _UNITS)
    return is_word or isinstance(item, Prose) or is_group(item, "(")


def _words(item: Item, before: Item | None, source: Source) -> str:
    if isinstance(item, Prose):
        return re.sub(r"^\((.*)\)$", r"\1", item.text)
    if name_of(item) in _UNITS and before and sign_of(before) in ("", "gap"):
        return name_of(item)
    if isinstance(item, Group) and name_of(lone_name(item.items)) in _UNITS:
        return name_of(item.items[0])
    rest_of_row = source.formulas[item.end : source.lines[source.line(item.start) - 1][1]]
    if sign_of(before) != "gap" or not re.fullmatch(r"[\s.,$]*(\\(end|\]).*)?", rest_of_row, re.S):
        return ""
    inside = item.items if isinstance(item, Group) else (item,)
    if all(isinstance(part, Prose | Name | Number) and _is_note(part) for part in inside):
        return " ".join(
            p.digits if isinstance(p, Number) else getattr(p, "text", "") for p in inside
        )
    return ""


def _is_note(item: Item) -> bool:
    return not isinstance(item, Name) or item.font == "upright"


def _without_conditions(row: Items, rows: Rows, source: Source) -> Items:
    """What follows "for" or "where" is assumed, and so is a range or a bound after a comma."""
    for place, item in enumerate(row):
        sign = sign_of(item)
        if sign not in ("where", "forall", ",", ";", ".", "gap"):
            continue
        before, rest = _trimmed(row[:place]), _trimmed(row[place + 1 :])
        if len(rest) == 1 and isinstance(rest[0], Group) and has(rest[0].items, *_STATES):
            rest = rest[0].items
            sign = "where" if sign == "gap" and before and _is_point(rest) else sign
        if sign in ("where", "forall") and (_is_range(rest) or not has(rest, *_STATES)):
            return (*before, Sign("forall", start=item.start, end=item.end), *rest)
        if sign == "where" or (sign == "forall" and before):
            if (end := find(rest, ";")) is not None:
                raise source.error(rest[end].start, "give what follows the ; a line of its own")
            _check_condition(item, rest, source)
            rows.conditions.append(rest)
            return before
        if not (has(before, *_STATES) and has(rest, *_STATES)) or sign_of(before[-1]):
            continue
        if (
            sign_of(rest[0]) in (*_LINKS, *_OPERATORS, "where", "forall")
            and sign_of(rest[0]) != "-"
        ):
            return _without_conditions(before + rest, rows, source)
        if sign == ".":
            continue
        _check_list(before, item, rest, rows, source)
        if _is_condition(rest, rows):
            rows.conditions.append(rest)
            return before
        then = source.edited('It means "so"', [(before[-1].end, rest[0].start, " => ")])
        source.doubt(item.start, "does what follows the comma follow from what is before?", then)
        return _without_conditions(
            (*before, replace(Sign("and"), start=item.start), *rest), rows, source
        )
    return row


def _check_condition(word: Item, condition: Items, source: Source) -> None:
    """ "With equality at x = 1" and "where p = σ(z) = …" claim something, so are not assumed."""
    first = split(condition, "where", ",", "and", "or")[0]
    if sign_of(at(condition, len(first))) == "where" and not has(first, *_STATES):
        fix = source.edited("It is a remark", [(word.start, word.start, "# ")])
        question = f'is "{source.typed(word.start, condition[-1].end)}" a remark? Put it after a #'
        raise source.question(word.start, question, fix)
    sides = split(first, "=")
    if sides[2:] and not lone_name(sides[1]):
        problem = "a condition would be assumed unchecked; give this calculation a line of its own"
        raise source.error(first[0].start, problem)


def _is_point(items: Items) -> bool:
    """Whether it gives a letter a value, as x = 1 does."""
    return items[1:2] == (Sign("="),) and not any(map(name_of, walk(items[1:])))


def _is_range(items: Items) -> bool:
    """Whether it is k = 1, …, g or k ∈ {1, …, g}."""
    dotted = any(sign_of(item) == "..." for item in walk(items))
    return dotted and sign_of(at(items, 1)) in ("=", "in")


def _is_condition(items: Items, rows: Rows) -> bool:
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
    if is_answer and (relations == {"="} or (are_bounds and len(first) <= len(second) + 2)):
        word = r" \text{ %s } " if is_latex(source.formulas) else " %s "
        span = before[-1].end, rest[0].start
        fixes = (source.edited(w, [(*span, word % w)]) for w in ("or", "and"))
        raise source.question(comma.start, 'does the comma mean "or" or "and"?', *fixes)


def _formulas(row: Items, earlier: list[Formula]) -> list[Formula]:
    """A row is cut at its arrows. One that starts with a relation is also cut at its relations."""
    row = tuple(item for item in row if sign_of(item) != "gap")
    found = []
    while row:
        link = sign_of(row[0]) if sign_of(row[0]) in _LINKS else ""
        start = 1 if link else 0
        end = find(row[start:], *ARROWS)
        part = row[start:] if end is None else row[start : start + end]
        if link in RELATIONS and earlier and has(part, "and", "or", "±", "in", "forall"):
            earlier[-1] = replace(earlier[-1], items=(*earlier[-1].items, row[0], *part))
        else:
            part = split(part, *RELATIONS)[0] if link in RELATIONS else part
            opening = sign_of(part[0]) if has(part[:1], "given", "if") else ""
            items = _trimmed(part[1:]) if opening else part
            items = items or (Sign("end", start=row[0].end),)
            found.append(Formula(link, items, opening, word_of(row[0]) in CONCLUDING))
        row = row[start + len(part) :]
    return found


def _items(run: Items, source: Source) -> list[Items]:
    """The items of `where`. A comma also stands in k = 1, …, g, in a, b > 0 and in y | x, z ~ …"""
    items: list[Items] = []
    subjects: list[Items] = []
    for part in filter(None, map(_trimmed, split(run, ",", ";", "row", "where"))):
        if items and _belongs(items[-1], part):
            items[-1] += (Sign(","), *part)
        elif has(part, *_STATES, "|") or name_of(part[0]) in ("smooth", "constant", "forall"):
            start = find(part, *_STATES) or len(part)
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
    return listed or counted or (has(item, "|") and not has(item, *_STATES))


def _check_bounds(first: Items, second: Items, source: Source) -> None:
    match first, second:
        case (Number(), Sign("<" | "<="), Name()), (Name(), Sign("<" | "<="), Number()):
            low, high = (source.typed(a.start, b.end) for a, b in (first[:2], second[1:]))
            span = first[2].end, second[0].start
            both = source.edited("Both lie in between", [(*span, f" {high}, {low} ")])
            each = source.edited("Each has one bound", [(*span, " and ")])
            question = f"does {source.typed(first[0].start, second[2].end)} bound both letters?"
            raise source.question(first[0].start, question, both, each)
