"""The text and `where` as items, each part read as plain text or as LaTeX."""

from __future__ import annotations

import re

from lossproof.syntax import sizes
from lossproof.syntax.latex.lexer import is_latex, latex_items
from lossproof.syntax.latex.macros import course_macros
from lossproof.syntax.plain import plain_items
from lossproof.syntax.source import Source
from lossproof.syntax.surface import (
    Item,
    Items,
    Sign,
    nested,
    sign_of,
)

_SHAPE_WITH_X = re.compile(
    r"((?:in|∈)[^,^=]*[Rℝ]\}? *\^ *[({] *\w+? *)[xX](?= *\w+ *[)}])"
)  # n x d


def _flat(source: Source, text: str, start: int) -> list[Item]:
    text = _SHAPE_WITH_X.sub(r"\1×", text)
    if not is_latex(text):
        return list(plain_items(text, start))
    macros = "\n".join(filter(None, (course_macros(), source.written.macros)))
    return latex_items(text, macros, start)


def text_items(source: Source) -> Items:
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


def where_items(source: Source) -> Items:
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
