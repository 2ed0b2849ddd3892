"""Words in a line, which are a reason or a unit."""

from __future__ import annotations

import re

from lossproof.syntax.formulas import LINKS, Rows, trimmed
from lossproof.syntax.names import REASON_WORDS
from lossproof.syntax.problem import Doubt
from lossproof.syntax.source import Source, assuming
from lossproof.syntax.surface import (
    Group,
    Item,
    Items,
    Name,
    Number,
    Prose,
    at,
    has,
    is_group,
    lone_name,
    name_of,
    sign_of,
)
from lossproof.syntax.tree import ARROWS

_UNITS = ("bit", "bits", "nat", "nats")
_NAMES_A_UNIT = re.compile(rf"(?i)\b({'|'.join(_UNITS)})\b")
_COMPARED = r" *(?:[<>!]?=|[<>≤≥≠]|\\[gln]eq?) *"
_BOUND = re.compile(
    rf"(?:^|(?<=[a-z]{{2}} ))([-0-9.]+{_COMPARED})?\\?[^\W\d]+{_COMPARED}-?[0-9.]+$"
)
_VALUE = re.compile(r"(?i)^(?!step|case|part|exercise|problem|question|by|from).*[0-9]")
_NAMES_A_RESULT = re.compile("(?i)min|max|opt|zero|root|creasing|answer|solution|critical|point")
_STATES_A_RESULT = re.compile(r"(?i)(so|hence|thus|therefore|then|answer|from this)\b.*[=<>]")
_STARTS_A_REASON = re.compile(rf"(?i)({'|'.join(REASON_WORDS)}|always)\b")


def without_words(row: Items, rows: Rows, source: Source) -> Items:
    """Words are a reason or a unit. No formula may go on after them, since it would be lost."""
    kept: list[Item] = []
    for place, item in enumerate(row):
        before, rest = trimmed(row[:place]) if _may_be_words(item) else (), row[place + 1 :]
        is_note = sign_of(at(rest, 0)) in ("+", "-", "*", "/", ":") and not has(rest, *LINKS, "|")
        if sign_of(item) == "|" and is_note:
            source.reasons.append((item.start, source.typed(rest[0].start, rest[-1].end)))
            break  # a note in the margin, such as | *c
        words = _words(item, at(row, place - 1), source) if _may_be_words(item) else ""
        if not words:
            kept.append(item)
            continue
        following = trimmed(rest)
        goes_on = following and sign_of(following[0]) not in (*LINKS, "where")
        if is_unit := _NAMES_A_UNIT.search(words):
            rows.units.append(item)
            goes_on = following and not all(map(_may_be_words, following))
        if before and goes_on and sign_of(before[-1]) not in (*ARROWS, "given"):
            problem = f'a formula goes on after "{words}"; give it a line of its own, or put it '
            typed = source.typed(following[0].start, following[-1].end)
            edit = item.start, following[-1].end, rf"\quad \text{{({words} ${typed}$)}}"
            fixes = [source.edited("It is a reason", [edit])] * (words.lower() in REASON_WORDS)
            raise source.error(following[0].start, problem + "into the reason", *fixes)
        is_heading = source.formulas[item.start : item.end].rstrip(" }").endswith(":")
        has_value = _VALUE.search(words) and (is_unit or not (before or following or is_heading))
        has_value = has_value or _STATES_A_RESULT.match(words)
        is_condition = sign_of(at(following, 0)) == "where" and not has(following, ",", ":", "=>")
        if has_value or (is_condition and not before and _NAMES_A_RESULT.search(words)):
            said = source.typed(item.start, row[-1].end)
            fix = source.edited("Leave it out", [(item.start, row[-1].end, "")])
            question = f"is {said} an answer? It is checked only if you write it as an equation"
            raise source.question(item.start, question, fix)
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


def doubt_reasons(source: Source) -> None:
    """A reason assumes nothing, but whoever writes "since x > 0" would not accept x = -1."""
    for start, reason in source.reasons:
        if (bound := _BOUND.search(reason)) and not source.written.strict:
            fix = assuming(source.written, f"Assume {bound[0]}", bound[0])
            source.doubt(start, f"is {bound[0]} an assumption? A reason does not make one", fix)
        elif re.match(r"(?i)(for|if|when) (positive|negative|non)", reason):
            question = f'is "{reason}" an assumption? Put it into where, in symbols'
            source.doubts.append(Doubt(question, (), source.place(start), source.line(start)))
