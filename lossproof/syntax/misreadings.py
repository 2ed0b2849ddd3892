"""What else a statement may mean, to be asked before it is called wrong, and the fixes for it."""

from __future__ import annotations

import itertools
import re
from dataclasses import replace

from lossproof.syntax.draft import Draft, Piece, Statement, names_in
from lossproof.syntax.errors import Fix, Place
from lossproof.syntax.latex.lexer import is_latex
from lossproof.syntax.problem import Doubt, Line
from lossproof.syntax.source import IN_GENERAL, Edit, assuming
from lossproof.syntax.statements import UNKNOWNS, run_after, unknowns_in
from lossproof.syntax.tree import ZERO, Kind, Node
from lossproof.syntax.vocabulary import OPENS_AN_ASIDE
from lossproof.syntax.where import is_head

# The next part of an exercise, or words that leave its example.
_STARTS_AFRESH = re.compile(r"^ *\(? *[b-h] *\)|For all|In general")


class Misreadings:
    """Each question is about the last of the `chains`, which `Claims` is still laying out."""

    def __init__(self, draft: Draft, chains: list[list[Line]]):
        self.draft, self.source, self.chains = draft, draft.roles.source, chains

    def add(
        self, piece: Piece, question: str, *fixes: Fix, chain: int = -1, **options: bool
    ) -> None:
        start = self.chains[chain][0]
        doubt = Doubt(question, fixes, Place(piece.line), piece.line, start, **options)
        self.source.doubts.append(doubt)

    def typed(self, piece: Piece) -> str:
        """The whole of its line, with the words and the reason."""
        return self.source.written.text[slice(*self.source.lines[piece.line - 1])]

    def with_arrow(self, statement: Statement, arrow: str, meaning: str, *more: Edit) -> Fix:
        piece = statement.pieces[0]
        label = f"Line {piece.line} {meaning}: {arrow}"
        return self.source.edited(label, [(piece.start, piece.start, f"{arrow} "), *more])

    def with_word(self, piece: Piece, word: str) -> Edit:
        typed = rf"\text{{{word} }} " if is_latex(self.source.formulas) else f"{word} "
        return piece.start, piece.start, typed

    def given_fix(self, *statements: Statement) -> Fix:
        edits = [self.with_word(statement.pieces[0], "given") for statement in statements]
        return self.source.edited(f"Take line {statements[-1].pieces[0].line} as given", edits)

    def condition_fix(self, last: Piece) -> Fix:
        at = self.source.formulas.rfind("=", 0, last.end)
        return self.source.edited("It is a condition", [(at, at + 1, "=!")])

    def new_exercise(self, before: Statement, statement: Statement, is_solving: bool) -> None:
        """After an answer or a derivative, a second exercise may use the same letters."""
        piece = statement.pieces[0]
        if statement.arrow or statement.is_definition:
            return
        heads = [other.sides[0].text for other in self.draft.statements if other.is_definition]
        defines_again = any(side.text in heads for side in _first_item(statement).sides[:1])
        name, value = (*before.sides, ZERO, ZERO)[:2]
        is_answered = is_solving and name.kind == Kind.NAME and name.text not in names_in(value)
        defines_again &= not (before.is_definition and len(before.sides) == 2)
        if defines_again or is_answered or _STARTS_AFRESH.search(self.typed(piece)):
            fix = self.source.edited("It does: check it on its own", [(0, piece.start, "")])
            question = "does it start a new exercise?"
            doubt = Doubt(question, (fix,), Place(piece.line), piece.line, only_if_proved=True)
            self.source.doubts.append(doubt)

    def aside(self, before: Statement, statement: Statement) -> None:
        """After "Note that E[y] = p", a line that starts with = may go on from the one before."""
        aside, *rest = statement.pieces
        is_aside = aside.signs and OPENS_AN_ASIDE.search(self.typed(aside))
        if before.sides and is_aside and rest and rest[0].link == "=":
            value = self.source.typed(before.start_of(len(before.sides) - 1), before.pieces[-1].end)
            at = self.source.formulas.rfind("=", 0, rest[0].start)
            fix = self.source.edited("It does", [(at, at, f"{value} ")])
            question = f"does line {rest[0].line} go on from line {before.pieces[-1].line}?"
            self.source.doubt(rest[0].start, question, fix)

    def second_value(self, statement: Statement) -> None:
        """As in w = w - 0.1g, or in a second worked example with the same letters."""
        sides = _first_item(statement).sides
        if statement.is_definition or not sides or sides[0].kind != Kind.NAME:
            return
        head, value = sides[:2]
        if head.text == "e" and names_in(value) - {"e"}:
            question = "is e the name of a quantity? It is read as Euler's number, so rename it"
            self.source.doubts.append(Doubt(question, (), Place(statement.pieces[0].line)))
        is_update = value.text == "+-" and value.args[0] == head and value.args[1].kind == Kind.MUL
        has_value = any(s.is_definition and s.sides[0] == head for s in self.draft.statements)
        if is_update or (has_value and not unknowns_in(self.draft, head)):
            question = f"does `{head}` get a new value here? Then give that another name"
            place = Place(statement.pieces[0].line)
            self.source.doubts.append(Doubt(question, (), place, place.line))

    def formulas_by_case(self) -> None:
        """As in "y = 1: L = -log p" and then "y = 0: L = -log(1 - p)"."""
        pairs = itertools.pairwise(self.draft.statements)
        heads = [b.sides[0] for a, b in pairs if a.opening == "if" and b.sides]
        if head := next((h for h in heads if is_head(h) and heads.count(h) > 1), None):
            question = f"does `{head}` have a formula for each case? Then give each its own name"
            self.source.doubts.append(Doubt(question, (), Place(1)))

    def unequal(self, statement: Statement) -> None:
        """log(a + b) ≠ log a + log b warns against a rule, though the two sides may be equal."""
        node, piece = statement.node, statement.pieces[0]
        if node.text == "!=" and all(s.kind not in UNKNOWNS and names_in(s) for s in node.args):
            edits = [(*span, "=") for span in piece.signs]
            fix = self.source.edited("It does: find a counterexample to =", edits)
            self.add(piece, 'does ≠ mean "not always equal"?', fix)

    def case(self, case: Statement, statement: Statement) -> None:
        """In "if n > 0: n p = k => p = k/n", the first equation does not follow from n > 0."""
        piece = statement.pieces[0]
        if case.opening and run_after(self.draft, statement):
            first, last = case.pieces[0], case.pieces[-1]
            typed, start = (
                self.source.typed(first.start, last.end),
                self.source.lines[first.line - 1][0],
            )
            text = self.source.edited("", [(start, piece.start, "")]).text
            fix = replace(assuming(self.source.written, f"It is: assume {typed}", typed), text=text)
            question = f"is `{statement.node}` to be solved, given {typed}?"
            self.add(piece, question, fix, only_if_it_helps=True)

    def missing_arrow(self, previous: Statement, statement: Statement) -> None:
        piece = statement.pieces[0]
        follows = self.with_arrow(statement, "=>", "follows")
        same = self.with_arrow(statement, "<=>", "has the same solutions")
        self.source.conventions.append("Equations with no arrow between them are joined by <=>.")
        question = "is it only meant to follow from the line before?"
        self.add(piece, question, follows, same, only_if_it_helps=True)
        if case := self._new_case(piece):
            self.add(piece, "does it start a new case?", case, same, only_if_it_helps=True)
        is_added = "also" in self.typed(piece).lower()
        if is_added or statement is not self.draft.statements[-1]:
            is_start = self.chains[-1][0].node == previous.node and not previous.opening
            given = self.given_fix(previous, statement) if is_start else self.given_fix(statement)
            self.add(piece, "is it a new given?", given, same, only_if_independent=not is_added)

    def _new_case(self, piece: Piece) -> Fix | None:
        has_arrow = any(p.link == "=>" and p.line == piece.line for p in self.draft.pieces())
        edit = self.with_word(piece, "if")
        return self.source.edited("It is a new case", [edit]) if has_arrow else None

    def end_of_case(self, statement: Statement, has_word: bool) -> None:
        """After "At z = 0, σ(z) = 1/2", a line such as "By symmetry, …" may leave the case."""
        (case, first, *_), piece = self.chains[-1], statement.pieces[0]
        is_done = case.opens_case and case.number == first.number < piece.line
        fix = self._new_case(piece) if is_done else None
        has_words = is_done and has_word and piece.line in dict(self.source.leads)
        if not fix and (has_words or _STARTS_AFRESH.search(self.typed(piece))):
            mark = self.source.with_reason(piece.line, IN_GENERAL)
            fix = self.source.edited("It holds in general", [mark])
        if fix and case.number < piece.line:
            within = self.with_arrow(statement, "=>", "follows")
            question = f"does `{case.node}` still hold here?"
            self.source.points.append(Doubt(question, (fix, within), Place(piece.line)))

    def new_names(self, previous: Statement, statement: Statement, before: list[Node]) -> None:
        """In c_0 = y, a name that no line before has may be the unknown, or be defined here."""
        before += [previous.node] if previous.opening else []
        known = set().union(*map(self.draft.reached, [*before, *self.draft.given()]))
        known |= self.draft.real
        heads = (
            part.args[0] for part in statement.node.walk() if part.text.startswith(("=", "~="))
        )
        new = sorted({head.text for head in heads if head.kind == Kind.NAME} - known - {"e"})
        if not (before and new):
            return
        written, letter = self.source.written, new[0].partition("_")[0].rstrip("0123456789")
        fixes = [assuming(written, f"{new[0]} is any number", *(f"{name} in R" for name in new))]
        if letter in known:
            same = (f"{name} := {letter}" for name in new)
            fixes.insert(0, assuming(written, f"{new[0]} is the unknown {letter}", *same))
        elif head := next((h for h, _ in self.draft.definitions if h.text == letter), None):
            fixes.insert(0, assuming(written, f"{new[0]} is {head}", f"{new[0]} := {head}"))
        if len(statement.sides) > 2:
            named = (s for s in self.draft.statements if s.sides[2:] and s.sides[0].text == new[0])
            edits = [(s.start_of(0), s.start_of(1), "") for s in named]
            naming = self.source.edited(f"{new[0]} only names the value", edits)
            fixes.insert(1 if letter in known else 0, naming)
        question = f"what does `{new[0]}` stand for? No line before has it"
        self.add(statement.pieces[0], question, *fixes)

    def check_unused(self, statement: Statement) -> None:
        """After R(c) = …, an equation without R may be its derivative, set to 0."""
        head, piece = next(iter(self.chains[-1][0].node.args), ZERO), statement.pieces[0]
        others = [statement.node, *self.draft.given()]
        is_unused = head.kind == Kind.APPLY and not any(head.text in names_in(n) for n in others)
        if is_unused and is_head(head) and statement.sides[1:] == (ZERO,) and not statement.arrow:
            derivative = replace(head, text=head.text + "'")
            edit = piece.start, piece.start, f"{derivative} = "
            fix = self.source.edited(f"Start line {piece.line} with {derivative} =", [edit])
            raise self.source.question(piece.start, f"is this the derivative of {head}?", fix)

    def choice(self, before: Node, statement: Statement) -> None:
        """A line may pick one of the solutions, or the first whole number past a bound."""
        node, piece = statement.node, statement.pieces[0]
        if before.kind == Kind.OR and node in before.args:
            question = "does it pick one of the solutions, for a reason that `where` does not give?"
            self.add(piece, question, self.given_fix(statement), only_if_it_helps=True)
        is_bound = before.text[:1] in ("<", ">") and not before.args[1].text.isdigit()
        if is_bound and node.text == "=" and node.args[1].text.isdigit():
            bound = [(*span, before.text[0] + "=") for span in piece.signs]
            fix = self.source.edited("It is: write it as a bound", bound)
            self.add(piece, "is it the first whole number within the bound?", fix)


def _first_item(statement: Statement) -> Statement:
    """The w = 2 of a list such as w = 2, b = 1."""
    piece = statement.pieces[0]
    is_list = piece.node.kind == Kind.AND
    return Statement([replace(piece, node=piece.node.args[0])]) if is_list else statement
