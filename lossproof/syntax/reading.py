"""Text and assumptions to a whole derivation."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from lossproof.syntax import ambiguity, sizes, undeclared
from lossproof.syntax.claims import Claims
from lossproof.syntax.declarations import Declarations
from lossproof.syntax.definitions import define_means, find_definitions, split_lists
from lossproof.syntax.draft import Draft, Piece, Statement
from lossproof.syntax.errors import Ambiguous, Fix, NotationError, Place, Unreadable
from lossproof.syntax.formulas import Rows
from lossproof.syntax.grammar import Grammar
from lossproof.syntax.names import GREEK
from lossproof.syntax.placement import check_placement, with_rounded_numbers
from lossproof.syntax.problem import Assumption, Line, Notes, Problem, Written, is_by_hand, links_of
from lossproof.syntax.quantities import separate_quantities, settle_quantities
from lossproof.syntax.ranges import close_sums, free_ranges
from lossproof.syntax.roles import Roles
from lossproof.syntax.rows import rows_of
from lossproof.syntax.shapes import check_shapes
from lossproof.syntax.source import Source, assuming
from lossproof.syntax.substitution import doubt_numbers
from lossproof.syntax.surface import RELATIONS, Sign, has, sign_of, split
from lossproof.syntax.tree import Kind, Node, entry_of
from lossproof.syntax.units import check_units
from lossproof.syntax.where import add_definition, add_item, assumptions
from lossproof.syntax.words import separate_words

_ZERO_LOG_ZERO = {f"0*{log}(0) = 0" for log in ("log", "log2", "log10")} | {"0*log(0, 2) = 0"}


def read(
    text: str,
    where: str = "",
    symbols: Collection[str] = (),
    macros: str = "",
    strict: bool = False,
) -> Problem:
    """Read a derivation, or raise `NotationError`, which may be an `Ambiguous`.

    `symbols` are names known to be plain symbols, and not functions of anything. If `strict`,
    the text is one chain, which may neither define nor assume anything: `where` alone does.
    """
    for name, value in (("text", text), ("where", where), ("macros", macros)):
        if not isinstance(value, str):
            raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    written = Written(text, where, macros, frozenset(symbols), strict=strict)
    try:
        return _problem(written)
    except NotationError as error:
        complete(error, written)
        raise


def complete(error: NotationError, written: Written) -> None:
    """Give an error its excerpt, and keep only the fixes that work."""
    if error.place and len(written.text) <= sizes.CHARACTERS:
        error.excerpt = Source(written).excerpt(error.place)
    error.fixes, error.macros = working(error.fixes, written, error), written.macros
    earlier = assuming(written, "").where
    added = {
        fix.where.removeprefix(earlier).removeprefix(", "): fix.label
        for fix in error.fixes
        if fix.text == written.text and fix.where.startswith(earlier)
    }
    error.declarations = tuple(
        items if items == label else f'{items} for "{label}"' for items, label in added.items()
    )


def reread(written: Written, fix: Fix) -> Problem:
    """Read a text again, with a fix applied."""
    return read(fix.text, fix.where, written.symbols, written.macros, written.strict)


def working(
    fixes: Collection[Fix], written: Written, error: NotationError | None = None
) -> tuple[Fix, ...]:
    """The fixes after which the text can be read, or else brings another question."""

    def works(fix: Fix) -> bool:
        try:
            _problem(replace(written, text=fix.text, where=fix.where))
        except NotationError as other:
            is_same = error and (other.problem, other.place) == (error.problem, error.place)
            return not is_same and (isinstance(other, Ambiguous) or bool(other.fixes))
        return True

    return tuple(filter(works, dict.fromkeys(fixes)))


def parse(text: str, symbols: Collection[str] = (), functions: Collection[str] = ()) -> Node:
    """Read one expression or statement, given which names are plain symbols and which functions.

    >>> print(parse("2η(1 − η)²"))
    2*eta*(1 - eta)^2
    """
    written = Written(
        text.replace("\n", " "), "", "", frozenset(symbols), frozenset(functions), True
    )
    with _reading(written) as source:
        draft = _draft(source, rows_of(source))
        find_definitions(draft)
        close_sums(draft)
        return _only(draft, draft.pieces()).changed(lambda node: _called(node, source))


def parse_like(text: str, model: Problem) -> list[Piece]:
    """The formulas of a text, with the names and the sums as they are in another derivation.

    The text can neither define nor assume anything, and no fix changes the model's `where`.
    """
    context = "".join(f"\n=> {line.node}" for line in model.lines)
    stems = {node.text.partition("_")[0] for node in model.nodes() if node.kind == Kind.NAME}
    words = model.written.symbols | {stem for stem in stems - GREEK if len(stem) > 2}
    written = replace(model.written, text=text + context, symbols=words, strict=True)
    try:
        with _reading(written) as source:
            draft = _resolved(source)
    except NotationError as error:
        error.fixes = tuple(
            Fix(fix.label, fix.text.removesuffix(context), "")
            for fix in error.fixes
            if fix.where == written.where and fix.text.endswith(context)
        )
        raise
    # What only a convention defines, as it does a mean, is written out.
    implied = {
        head: body for head, body in draft.definitions if (head, body) not in model.definitions
    }
    draft.change(lambda part: implied.get(part, part))
    return [piece for piece in draft.pieces() if piece.start < len(text)]


def _only(draft: Draft, pieces: list[Piece]) -> Node:
    source = draft.roles.source
    if not pieces:
        raise source.error(0, "there is nothing to check")
    first, *rest = pieces
    if first.link or rest:
        at = (first if first.link else rest[0]).start
        raise source.error(at, "one formula is expected here, not a chain")
    _check_tree(node := with_rounded_numbers(first.node), 1)
    return node


def _called(node: Node, source: Source) -> Node:
    """Without a `where`, only the functions that the caller knows can be applied."""
    if node.kind != Kind.APPLY:
        return node
    if not {node.text, node.text.rstrip("'")} & source.written.functions:
        raise source.error(0, f"{str(node).partition('(')[0]} is not a known function")
    return node if "'" in node.text else replace(node, kind=Kind.CALL)


@contextmanager
def _reading(written: Written) -> Iterator[Source]:
    """Gives each refusal its place."""
    if len(written.text) > sizes.CHARACTERS:
        problem = f"the text is past the limit of {sizes.CHARACTERS} characters"
        raise NotationError(problem, Place(1))
    source = Source(written)
    try:
        yield source
    except Unreadable as error:
        raise source.error(error.at, str(error)) from None
    except RecursionError:
        raise NotationError("past the limit on nesting", Place(1)) from None


def _problem(written: Written) -> Problem:
    with _reading(written) as source:
        draft = _resolved(source)
        undeclared.ask_shapes(draft)
        undeclared.doubt_letters(draft)
        doubt_numbers(draft)
        undeclared.doubt_usual_assumptions(draft)
        return _checked(draft, Claims(draft))


def _resolved(source: Source) -> Draft:
    """The trees, in which every name and every sum has its meaning."""
    rows = rows_of(source)
    draft = _draft(source, rows)
    for piece in draft.pieces():
        sizes.check_tree(piece.node, piece.line)
    for node in draft.given():
        sizes.check_tree(node, None)
    check_units(rows.units, draft)
    draft.replace_roots(with_rounded_numbers)
    if not source.written.strict:
        split_lists(draft)
    separate_quantities(draft)
    find_definitions(draft)
    undeclared.find_transposes(draft)
    settle_quantities(draft)
    close_sums(draft)
    define_means(draft)
    return draft


def _draft(source: Source, rows: Rows) -> Draft:
    """The trees of the lines and of `where`."""
    if not rows.formulas:
        raise source.error(0, "there is nothing to check")
    separate_words(rows, source)
    draft = Draft(Roles(rows, source))
    grammar = Grammar((), 0, draft.roles, draft.seen)
    for formula in rows.formulas:
        items = formula.items
        if has(split(items, *RELATIONS)[0], ":="):
            if source.written.strict:
                raise source.error(items[0].start, "here a line cannot define a name")
            # The line is read again as an equation, so that it may go on.
            end = next((k for k, item in enumerate(items) if sign_of(item) in RELATIONS), None)
            add_definition(items[:end], draft, grammar)
            items = tuple(
                replace(Sign("="), start=i.start) if sign_of(i) == ":=" else i for i in items
            )
        start, end = items[0].start, items[-1].end
        node = grammar.formula(items)
        if formula.link in RELATIONS:
            node = with_rounded_numbers(Node(Kind.COMPARE, formula.link, (node, node))).args[1]
        signs = tuple((i.start, i.end) for i in items if sign_of(i) in RELATIONS)
        piece = Piece(formula.link, node, source.line(start), start, end, signs=signs)
        if formula.link in RELATIONS and draft.statements:
            draft.statements[-1].pieces.append(replace(piece, link=formula.link.replace("=!", "=")))
        else:
            draft.statements.append(Statement([piece], formula.opening, formula.concludes))
        if items is not formula.items:
            draft.statements[-1].is_definition = True
            source.given.append(f"Line {piece.line} defines `{draft.definitions[-1][0]}`.")
        relations = [formula.link, *(sign_of(item) for item in items if sign_of(item) in RELATIONS)]
        draft.statements[-1].is_set = relations[-1] == "=!"
    for item in rows.conditions:
        add_item(item, draft, grammar)
    _add_implied(draft)
    _add_reasons(draft, source)
    return draft


def _add_implied(draft: Draft) -> None:
    """What the notation says by the way, such as the range under an argmin."""
    source, seen = draft.roles.source, draft.seen
    for condition in (c for listed in seen.ranges.values() for c in listed if c):
        if condition not in draft.conditions:
            if source.written.strict:
                raise source.error(0, "here a line cannot add an assumption")
            draft.conditions.append(condition)
    draft.whole |= {n.text for n in seen.counting if n.kind == Kind.NAME} - draft.roles.indices
    free = {name for piece in draft.pieces() for name in piece.node.free_names()}
    for letters, question in seen.extended:
        if letters & free or seen.has_bracketed_sum:
            raise question
        source.conventions.append("A sum goes on past a + or - while its terms need its index.")
    if not seen.has_bracketed_sum:  # Whoever brackets the terms of one sum would do so in all.
        source.doubts += seen.cut_short


def _add_reasons(draft: Draft, source: Source) -> None:
    """Each reason goes to the last formula that starts in its line or before."""
    slots = [(s.pieces, k) for s in draft.statements for k in range(len(s.pieces))]
    for at, reason in sorted(source.reasons):
        before = [(pieces, k) for pieces, k in slots if pieces[k].line <= source.line(at)]
        pieces, k = before[-1] if before else slots[0]
        pieces[k] = replace(pieces[k], reason=f"{pieces[k].reason} {reason}".strip())


def _check_tree(node: Node, line: int | None) -> None:
    sizes.check_tree(node, line)
    check_placement(node, line)


def _checked(draft: Draft, claims: Claims) -> Problem:
    """The derivation with its assumptions quantified, unless it could be misread."""
    roles, source = draft.roles, draft.roles.source
    conditions = [node for node in draft.conditions if str(node) not in _ZERO_LOG_ZERO]
    applied = {node.text.rstrip("'") for node in draft.nodes() if node.kind == Kind.APPLY}
    declarations = Declarations(
        tuple(draft.arrays),
        tuple(draft.random),
        frozenset(applied | roles.smooth),
        frozenset(
            roles.smooth
            | {n for n in applied if n.partition("(")[0].partition("[")[0] in roles.smooth}
        ),
        frozenset(draft.whole),
        frozenset(roles.constants),
        len(conditions) < len(draft.conditions),
    )
    stated = tuple(Assumption(condition, ()) for condition in conditions)
    lines = tuple(line for chain in claims.chains for line in chain)
    problem = Problem(lines, tuple(draft.definitions), stated, declarations, written=source.written)
    for statement in draft.statements:
        check_placement(statement.node, statement.pieces[-1].line, not source.written.strict)
    for node in draft.given():
        check_placement(node, None)
    if any(is_by_hand(side) for chain in claims.chains for _, side in links_of(chain)):
        source.given.append("The steps after ≈ start from rounded values.")
    ambiguity.check_names(problem)
    problem = replace(problem, assumptions=assumptions(problem, conditions))
    given, steps = _given(problem), problem.steps()
    ambiguity.check_uses(problem, given, draft.seen.paired)
    undeclared.ask_random(problem, draft)
    undeclared.check_declared(problem, given)
    check_shapes(problem, steps)
    ambiguity.check_derivatives(problem, steps)
    source.conventions += ambiguity.check_dependence(problem, steps)
    notes = Notes(
        tuple(dict.fromkeys(source.given)),
        tuple(dict.fromkeys(source.conventions)),
        tuple(dict.fromkeys(source.doubts)),
        tuple(Assumption(node, ()) for node in free_ranges(problem)),
        tuple(source.points),
        tuple(source.leads),
        tuple(Line(s.pieces[0].line, "", s.node, "") for s in draft.statements if s.is_definition),
    )
    return replace(problem, notes=notes)


def _given(problem: Problem) -> list[Node]:
    """The formulas of `where`, in a form that can be expanded."""
    nodes = [assumption.node for assumption in problem.assumptions]
    nodes += [head for head, _ in problem.definitions]
    for variable in problem.declarations.random:
        parameters = list(variable.parameters)
        if variable.law == "Categorical":
            parameters[0] = entry_of(parameters[0], (parameters[1],))
        indices = tuple(Node(Kind.NAME, index) for index in variable.indices)
        nodes += [Node(Kind.MEMBER if indices else Kind.NAME, variable.name, indices), *parameters]
    return nodes
