"""In y^(i) the superscript is an index, and in x^(n - 1) it is an exponent."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from lossproof.syntax.formulas import Rows
from lossproof.syntax.names import ACCENTS, BUILT_IN, USUAL_INDICES
from lossproof.syntax.source import Source
from lossproof.syntax.surface import Group, Item, Items, Name, Number, Sign, spelling
from lossproof.syntax.uses import Use, is_number


class _Raised(NamedTuple):
    """What stands in ^(i) or ^{(t + 1)} after a name, and whether its brackets are printed."""

    name: Name
    inside: Items
    is_printed: bool
    span: tuple[int, int]


def _raised(items: Items) -> _Raised | None:
    match items:
        case Name() as name, Sign("^") as sign, Group("", (Group("(" | "[", inside),)) as script:
            is_printed = True
        case Name() as name, Sign("^") as sign, Group("(", inside) as script:
            is_printed = False
        case _:
            return None
    match inside:
        case (Name(subscripts=()) | Number(),) | (Name(subscripts=()), Sign("+" | "-"), Number()):
            if name.text not in BUILT_IN:
                return _Raised(name, inside, is_printed, (sign.start, script.end))
    return None


def lower_indices(rows: Rows, everywhere: list[Use], summed: set[str], source: Source) -> None:
    """Turn each superscript that is an index into a subscript, or ask."""
    found = [_raised(use.run[use.place : use.place + 3]) for use in everywhere]
    raised = list(filter(None, found))
    others = [use for use, script in zip(everywhere, found, strict=True) if not script]
    numbers = {use.name.text for use in others if is_number(use) and not use.name.subscripts}
    observed = {
        name.text
        for name, (index, *offset), is_printed, _ in raised
        if isinstance(index, Name) and index.text in {"i", *summed} and not offset
        if name.text not in {*numbers, "e"} or (is_printed and index.text == "i")
    }
    _check_one_place([r for r in raised if r.name.text in observed], others, summed, source)
    if unclear := [r for r in raised if r.is_printed and r.name.text not in {*observed, "e"}]:
        typed = {r.span: source.typed(r.inside[0].start, r.inside[-1].end) for r in unclear}
        fixes = (
            source.edited(label, [(*span, f"{sign}{{{text}}}") for span, text in typed.items()])
            for label, sign in (("An exponent", "^"), ("An index", "_"))
        )
        question = f"is ({typed[unclear[0].span]}) an exponent or an index?"
        raise source.question(unclear[0].name.start, question, *fixes)

    def lowered(run: Items) -> Items:
        result: list[Item] = []
        for item in run:
            result.append(item)
            if (script := _raised(tuple(result[-3:]))) and script.name.text in observed:
                name, inside, is_printed, (_, end) = script
                if is_printed or len(inside) == 1:
                    subscripts = (Group("[", inside, "]"),), *name.subscripts
                    result[-3:] = [replace(name, subscripts=subscripts, end=end)]
        return tuple(result)

    if observed:
        rows.rewrite(lowered)


def _check_one_place(
    raised: list[_Raised], others: list[Use], summed: set[str], source: Source
) -> None:
    """x^(1) and x_1 would both be the first member of x."""
    for name, inside, *_ in raised:
        alike = (use.name for use in others if use.name.text == name.text)
        in_text = (other for other in alike if other.start < source.where_start)
        below = {spelling(script) for other in in_text for script in other.subscripts}
        below -= {*ACCENTS, spelling(inside)}
        if not name.subscripts and (
            below & (summed | USUAL_INDICES) or any(map(str.isdigit, below))
        ):
            problem = f"{name.text} has an index above in one place and below in another"
            raise source.error(name.start, problem)
