"""Questions about a chain in which the writer has put values in for letters."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise, takewhile, zip_longest

from lossproof.syntax.draft import Draft, Statement, names_in
from lossproof.syntax.errors import Fix, Place
from lossproof.syntax.names import listed
from lossproof.syntax.problem import Doubt
from lossproof.syntax.source import assuming
from lossproof.syntax.tree import (
    DERIVATIVES,
    EULER,
    OPTIMA,
    Kind,
    Node,
)


def doubt_numbers(draft: Draft) -> None:
    """In p/(1 - p) = 0.8/0.2, the writer has put in a value that the checker was not told."""
    fixed = {condition.args[0].text for condition in draft.conditions if condition.text == "="}
    fixed |= draft.defined_names() | {v.name for v in draft.random if v.law != "any"}
    bodies = dict(draft.definitions)
    _doubt_rounded_start(draft)
    for statement, following in zip_longest(draft.statements, draft.statements[1:]):
        _doubt_head(statement, draft)
        for place, (written, special) in enumerate(pairwise(statement.sides), 1):
            if statement.is_definition and place == 1:
                continue
            general = bodies.get(written, written)
            is_new = statement.sides[2:] and not draft.reached(general) & draft.reached(special)
            is_put_in = general.args and (is_new or not names_in(special))
            values = dict(_values(general, special) if is_put_in else ())
            items = {name: f"{name} = {v}" for name, v in values.items() if name not in fixed}
            is_linked = statement.arrow or (following and following.arrow)
            goes_on = statement.sides[place + 1 :] and not is_linked
            fixes = [_from_side(place, statement, draft)] if goes_on else []
            if items:
                question = f"have values been put in for {listed(list(items))}?"
                label = ", ".join(items.values())
                fix = assuming(draft.roles.source.written, label, *items.values())
                _doubt_side(special, statement, draft, question, fix, *fixes)
            elif _is_calculation(special, statement) and _letters(general) - fixed:
                _doubt_side(special, statement, draft, "have numbers been put in?", *fixes)
        parts = statement.node.args if statement.node.kind == Kind.AND else (statement.node,)
        fixed |= {p.args[0].text for p in parts if p.text == "=" and not names_in(p.args[1])}


def _doubt_rounded_start(draft: Draft) -> None:
    """After p ≈ 0.731, the writer goes on with 0.731, and not with all that rounds to it."""

    def is_rounded(statement: Statement) -> bool:
        items = statement.node.args if statement.node.kind == Kind.AND else (statement.node,)
        return all(item.text == "~=" and item.args[0].kind == Kind.NAME for item in items)

    if given := [s.pieces[0] for s in takewhile(is_rounded, draft.statements[:-1])]:
        source = draft.roles.source
        fix = source.edited("They do: =", [(*at, "=") for piece in given for at in piece.signs])
        source.doubt(given[0].start, "do the later lines use this value as it stands?", fix)


def _from_side(side: int, statement: Statement, draft: Draft) -> Fix:
    """The steps before this side stay, if there are any, and are still checked."""
    source, start = draft.roles.source, statement.start_of(side)
    note = source.with_reason(statement.pieces[-1].line, "the values put in were not checked")
    if side == 1 or (side == 2 and statement.is_definition):
        edit = statement.start_of(0), start, ""
        return source.edited("Leave out the formula, and check the calculation", [edit, note])
    sign = source.formulas.rfind("=", 0, start)
    is_new_row = source.line(sign) != source.line(statement.start_of(side - 1))
    end_of_row = r"\\ " if source.has_row_ends else "\n"
    edit = sign, sign + 1, "" if is_new_row else end_of_row
    return source.edited("Check the calculation on its own", [edit, note])


def _letters(node: Node) -> set[str]:
    """The letters of a formula that has more to it than a name."""
    if node.kind in (Kind.NAME, Kind.MEMBER, Kind.APPLY):
        return set()
    members = {part.text for part in node.walk() if part.kind == Kind.MEMBER}
    return {*node.free_names(), *members} - {"e"}


def _is_calculation(side: Node, statement: Statement) -> bool:
    """Whether it is arithmetic that the chain goes on to work out."""
    return bool(side.args) and not names_in(side) and side != statement.sides[-1]


def _doubt_side(side: Node, statement: Statement, draft: Draft, question: str, *fixes: Fix) -> None:
    line = next(piece.line for piece in statement.pieces if side in piece.node.walk())
    draft.roles.source.doubts.append(Doubt(question, fixes, Place(statement.pieces[0].line), line))


def _doubt_head(statement: Statement, draft: Draft) -> None:
    """In E[X] = 21/6 = 3.5 and in e = 1 - 0.8 = 0.2, the first side only names the value."""
    sides, source, piece = statement.sides, draft.roles.source, statement.pieces[0]
    if len(sides) < 3:
        return
    unknown = {variable.name for variable in draft.random if variable.law == "any"}
    is_optimum = sides[1].kind in OPTIMA and sides[0] == sides[1].args[1]
    others = set().union(*map(names_in, sides[1:]))
    is_new = sides[0].kind == Kind.MEMBER or any(map(str.isupper, names_in(sides[0]) - others))
    is_name = is_new and others and sides[0].kind != Kind.NAME and not statement.is_definition
    is_name = is_name and all(node.kind not in DERIVATIVES for node in sides[0].walk())
    if (
        sides[0] == EULER
        or is_optimum
        or is_name
        or (names_in(sides[0]) & unknown and not names_in(sides[1]))
    ):
        fix = _from_side(1, statement, draft)
        source.doubt(piece.start, "does the first side only name the value?", fix)


def _values(general: Node, special: Node) -> Iterator[tuple[str, Node]]:
    """What stands in the place of each letter, as far as the two formulas are built alike."""
    if general.kind == Kind.NAME and general.text != "e":
        yield general.text, special
    elif (general.kind, general.text) == (special.kind, special.text):
        for pair in zip(general.args, special.args, strict=False):
            yield from _values(*pair)
