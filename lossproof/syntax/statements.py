"""What kind of statement each is: one that stands alone, or one that goes on solving."""

from __future__ import annotations

import itertools
from dataclasses import replace

from lossproof.syntax.draft import Draft, Piece, Statement, names_in
from lossproof.syntax.errors import Fix
from lossproof.syntax.tree import DERIVATIVES, STATEMENTS, ZERO, Kind, Node, equation, unsigned

UNKNOWNS = (Kind.NAME, Kind.MEMBER, Kind.APPLY)


def check_form(draft: Draft, statement: Statement) -> None:
    first, *rest = statement.pieces
    source = draft.roles.source
    if first.link and statement is draft.statements[0]:
        raise source.error(first.start, f"the first line cannot start with {first.link}")
    if rest and first.node.kind in STATEMENTS and first.node.kind != Kind.COMPARE:
        problem = f"{rest[0].link} links values, and none stands before it"
        raise source.error(rest[0].start, problem)
    if piece := next((piece for piece in rest if piece.node.kind in STATEMENTS), None):
        problem = f"{piece.node} is a statement, and a value is needed here"
        raise source.error(piece.start, problem)
    if statement.node.kind not in STATEMENTS:
        problem = f"{first.node} alone claims nothing; a line needs a relation such as = or <"
        raise source.error(first.start, problem, *_joining_fixes(draft, first))
    if statement.opening and source.written.strict:
        raise source.error(first.start, "here a line cannot add an assumption")


def _joining_fixes(draft: Draft, lone: Piece) -> list[Fix]:
    for before, piece in itertools.pairwise(draft.pieces()):
        if lone in (before, piece) and not piece.link:
            edits = {f"Start line {piece.line} with =": (piece.start, piece.start, "= ")}
            if str(piece.node).startswith("-"):
                edits[f"Line {before.line} goes on"] = before.end, piece.start, " "
            return [draft.roles.source.edited(label, [edit]) for label, edit in edits.items()]
    return []


def unknowns_in(draft: Draft, node: Node) -> set[str]:
    defined = draft.defined_names()
    bound = {part.args[1].text for part in node.walk() if part.kind in (Kind.SUM, Kind.PROD)}
    return draft.reached(node) - defined - bound


def variables_in(draft: Draft, node: Node) -> set[str]:
    """The variables of the derivatives in a formula."""
    derivatives = (part for part in node.walk() if part.kind in DERIVATIVES)
    return {name for part in derivatives for name in draft.reached(part.args[1])}


def works_out(draft: Draft, statement: Statement, arrow_after: str = "") -> bool:
    """Whether it starts by working out a derivative, an expectation or a defined name."""
    if statement.node.kind == Kind.AND:
        parts = (replace(statement.pieces[0], node=part) for part in statement.node.args)
        return all(works_out(draft, Statement([part]), arrow_after) for part in parts)
    sides = statement.sides[1:] if statement.sides[:1] == (ZERO,) else statement.sides
    if len(sides) < 2:
        return False
    left, right = sorted(sides[:2], key=lambda side: not variables_in(draft, side))
    is_primed = left.kind == Kind.CALL and "_prime" in left.text
    if variables := variables_in(draft, left) or (unknowns_in(draft, left) if is_primed else set()):
        is_set_to = len(sides) == 2 and _is_target(right) and not variables & names_in(right)
        is_new = bool(names_in(right) - draft.reached(left))  # such as a multiplier
        return right != ZERO and not (is_set_to and (is_new or arrow_after == "<=>"))
    if left.kind == Kind.EXPECT and all(v.law != "any" for v in draft.random):
        return not _is_target(right) and arrow_after != "<=>"
    if arrow_after or all(head.text != left.text for head, _ in draft.definitions):
        return False
    unknowns = unknowns_in(draft, left)
    return not unknowns or bool(unknowns & unknowns_in(draft, right))


def stands_alone(draft: Draft, statement: Statement) -> bool:
    is_numeric = not unknowns_in(draft, statement.node)
    return statement.is_definition or is_numeric or works_out(draft, statement)


def goes_on(draft: Draft, statement: Statement) -> bool:
    """Whether it belongs to a chain of equations that is open before it."""
    if statement.opening or (statement.is_definition and len(statement.sides) == 2):
        return False
    # r''(ĉ) is about the solution, with or without an arrow.
    is_at_solution = any(n.look and n.look.kind == n.kind for n in statement.node.walk())
    return bool(statement.arrow) or is_at_solution or not stands_alone(draft, statement)


def run_after(draft: Draft, statement: Statement) -> list[Statement]:
    later = draft.statements[draft.statements.index(statement) + 1 :]
    return list(itertools.takewhile(lambda other: goes_on(draft, other), later))


def unfolds(draft: Draft, statement: Statement, arrow_after: str) -> bool:
    """Whether it may say what a definition amounts to, and so is to be checked."""
    heads = [other.sides[0] for other in draft.statements if other.is_definition]
    sides = (side for other in run_after(draft, statement) for side in other.sides)
    if not any(side.kind == Kind.NAME for side in sides):  # Nothing is solved for.
        heads += [head for head, _ in draft.definitions if head.kind == Kind.CALL]
    defined = {head.text for head in heads if unknowns_in(draft, head)}
    if not statement.sides or statement.sides[-1].kind == Kind.NUMBER or arrow_after == "<=>":
        return False
    return bool(defined & names_in(statement.node))


def gives_unknown(draft: Draft, statement: Statement) -> bool:
    """Whether it starts like an answer, as p = 1/3 ≈ 0.333 does."""
    return any(side.text in unknowns_in(draft, side) for side in statement.sides[:1])


def may_be_condition(draft: Draft, statement: Statement, following: Statement) -> bool:
    if not statement.sides:
        return True
    left, right = statement.sides[0], statement.sides[-1]
    is_worked = works_out(draft, statement) and not (
        variables_in(draft, right) or _is_target(right)
    )
    has_new_letter = bool(unknowns_in(draft, right) - unknowns_in(draft, left))
    is_solved = not variables_in(draft, left) and is_solved_later(draft, statement)
    return not is_worked or has_new_letter or is_solved or following.arrow == "<=>"


def is_solved_later(draft: Draft, statement: Statement) -> bool:
    """Whether one of its letters stands alone on a side of a line that goes on from it."""
    unknowns = unknowns_in(draft, statement.node)
    parts = (part for other in run_after(draft, statement) for part in other.node.walk())
    sides = (side for part in parts if part.kind in (Kind.COMPARE, Kind.IN) for side in part.args)
    return any(side.kind in (Kind.NAME, Kind.MEMBER) and side.text in unknowns for side in sides)


def has_side(node: Node, lone: tuple[Kind, ...]) -> bool:
    """Whether a lone number or name stands on one side of a relation, as in a solution."""
    comparisons = (part for part in node.walk() if part.kind in (Kind.COMPARE, Kind.IN))
    return any(unsigned(side).kind in lone for part in comparisons for side in part.args)


def split_condition(draft: Draft, statement: Statement) -> tuple[Statement, Statement] | None:
    """A = B = 0 or 0 = A = B, as A = B and a condition on B."""
    node, pieces = statement.node, statement.pieces
    *equalities, last = node.text.split() or [""]
    if set(equalities) != {"="} or last == "~=":
        return None
    first, *rest = pieces
    if last != "=" and is_second_derivative(node.args[0]):
        return None  # Its sign is a claim.
    if node.args[0] == ZERO and last == "=":
        identity = rest if first.node == ZERO else [_with_sides(first, slice(1, None)), *rest]
        condition = equation(ZERO, node.args[-1])
    else:
        before, target = node.args[-2:]
        is_new = not names_in(target) & (draft.reached(before) | variables_in(draft, node))
        if not (statement.is_set or (_is_target(target) and is_new and unknowns_in(draft, before))):
            return None
        identity = pieces[:-1] if rest else [_with_sides(first, slice(-1))]
        condition = Node(Kind.COMPARE, last, (before, target))
    piece = replace(pieces[-1], link="", node=condition, reason=rest[-1].reason if rest else "")
    return Statement(identity), Statement([piece])


def split_calculation(draft: Draft, statement: Statement) -> tuple[Statement, Statement] | None:
    """e^z = 1/9 ≈ 0.111, if it is solved later, as the calculation and the equation."""
    sides, node = statement.sides, statement.node
    is_worked_out = sides[2:] and not any(unknowns_in(draft, side) for side in sides[1:])
    if not is_worked_out or variables_in(draft, node) or not is_solved_later(draft, statement):
        return None
    piece = replace(statement.pieces[0], link="", node=node)
    calculation = replace(_with_sides(piece, slice(1, None)), line=statement.pieces[-1].line)
    return Statement([calculation]), Statement([replace(piece, node=equation(*sides[:2]))])


def _is_target(node: Node) -> bool:
    """Whether it is what a derivative is set to: a letter, or a number such as 3/4."""
    return unsigned(node).kind == Kind.NAME or not names_in(node)


def is_second_derivative(node: Node) -> bool:
    return node.kind == Kind.DIFF and node.args[0].kind == Kind.DIFF


def _with_sides(piece: Piece, kept: slice) -> Piece:
    """A comparison without its first side, or without its last."""
    sides, relations = piece.node.args[kept], piece.node.text.split()[kept]
    node = Node(Kind.COMPARE, " ".join(relations), sides) if relations else sides[0]
    return replace(piece, node=node)
