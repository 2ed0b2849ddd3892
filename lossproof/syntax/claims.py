"""What each statement of a text asserts: an identity to check, or a condition to work from."""

from __future__ import annotations

import itertools
from dataclasses import replace

from lossproof.syntax.draft import Draft, Piece, Statement, names_in
from lossproof.syntax.errors import Fix, NotationError, Place
from lossproof.syntax.latex.lexer import is_latex
from lossproof.syntax.problem import Doubt, Line
from lossproof.syntax.source import ONLY_HERE, Edit, assuming
from lossproof.syntax.statements import (
    check_form,
    gives_unknown,
    goes_on,
    has_side,
    is_second_derivative,
    is_solved_later,
    may_be_condition,
    run_after,
    split_calculation,
    split_condition,
    stands_alone,
    unfolds,
    unknowns_in,
    variables_in,
    works_out,
)
from lossproof.syntax.tree import STATEMENTS, ZERO, Kind, Node
from lossproof.syntax.vocabulary import OPENS_AN_ASIDE, SETS_A_GOAL
from lossproof.syntax.where import is_head

_IDENTITY_OR_CONDITION = "is it meant to hold for all values, or is it a condition?"
_UNKNOWNS = (Kind.NAME, Kind.MEMBER, Kind.APPLY)


class Claims:
    """Lays the statements out as chains of lines. A line with no relation starts a chain."""

    def __init__(self, draft: Draft):
        self.draft, self.source = draft, draft.roles.source
        self.chains: list[list[Line]] = []
        self.premise: Statement | None = None  # the last condition, while its chain is open
        self.previous: Statement | None = None
        self.solution: Line | None = None  # while a side check interrupts its chain
        self.result: Line | None = None  # of the last chain that is not a case
        self.is_in_case = False
        statements = draft.statements
        for statement in statements:
            check_form(self.draft, statement)
        if self.source.written.strict:
            self._add_as_one_chain(*statements)
            return
        for statement, following in itertools.zip_longest(statements, statements[1:]):
            self._add(statement, following)
            if not (self._derivative_before() and self._is_side_check(statement)):
                self.previous = statement
        self._close()
        self._doubt_formulas_by_case()
        if not self.chains:
            raise NotationError("this only defines or assumes; there is nothing to check", Place(1))

    def _add_as_one_chain(self, first: Statement, *rest: Statement) -> None:
        self.chains.append([_line(first, "")] if rest else _value_chain(first.pieces))
        for statement in rest:
            self.chains[-1] += _linked(statement, statement.arrow or "<=>")

    def _add(self, statement: Statement, following: Statement | None) -> None:
        if statement.opening:
            return self._assume(statement)
        self._doubt_new_exercise(statement, following)
        self._doubt_aside(statement)
        is_answer = any(s.kind in _UNKNOWNS or not names_in(s) for s in statement.sides)
        is_answer = is_answer and goes_on(self.draft, statement) and not following
        if self.solution and not self.premise and is_answer:
            self.chains.append([self.solution, *_linked(statement, "=>")])
            return None
        if self.premise and goes_on(self.draft, statement):
            return self._link(statement)
        if self.solution and goes_on(self.draft, statement) and not statement.sides[2:]:
            unknowns = unknowns_in(self.draft, statement.node)
            is_solved = any(side.kind == Kind.NAME for side in self.solution.node.args)
            if not is_solved and set() < unknowns <= unknowns_in(self.draft, self.solution.node):
                return self._resume(self.solution, statement)
        is_test = any(map(is_second_derivative, statement.node.args))
        is_test |= self._is_side_check(statement)
        reached = replace(self.chains[-1][-1], relation="") if self.premise else self.solution
        self.solution = reached if is_test else None
        was_solving, count = bool(self.premise), self._close()
        following = following if following and goes_on(self.draft, following) else None
        if not statement.is_definition:
            self._start(statement, following)
        elif len(statement.sides) > 2:
            self._calculate(statement, following)
        self._doubt_second_value(statement)
        if was_solving and self.chains[count:]:
            marks = [self.source.with_reason(piece.line, ONLY_HERE) for piece in statement.pieces]
            fix = self._with_arrow(statement, "=>", "holds at the solution", *marks)
            question = "is it meant only where the lines before it hold?"
            for piece in statement.pieces:
                self._doubt(piece, question, fix, chain=count, only_if_it_helps=True)

    def _is_side_check(self, statement: Statement) -> bool:
        """Whether it only works out a number, or the sign of a second derivative."""
        node = statement.node
        is_sign = any(map(is_second_derivative, node.args)) and node.text[-1:] != "="
        return is_sign or not (statement.is_definition or unknowns_in(self.draft, node))

    def _resume(self, reached: Line, statement: Statement) -> None:
        """After a side check, an equation in the same unknowns goes on from the last one."""
        piece = statement.pieces[0]
        self.source.given.append(f"Line {piece.line} goes on from line {reached.number}.")
        self.chains.append([reached])
        self.premise, self.solution = statement, None
        self._link(statement)
        self._doubt(piece, "is it a new equation?", self._given_fix(statement))

    def _doubt_new_exercise(self, statement: Statement, following: Statement | None) -> None:
        """After an answer or a derivative, a second exercise may use the same letters."""
        before, piece = self.previous, statement.pieces[0]
        if not (before and following) or statement.arrow or statement.is_definition:
            return
        heads = [other.sides[0].text for other in self.draft.statements if other.is_definition]
        defines_again = any(side.text in heads for side in _first_item(statement).sides[:1])
        name, value = (*before.sides, ZERO, ZERO)[:2]
        is_answered = self.premise and name.kind == Kind.NAME and name.text not in names_in(value)
        if (defines_again and not (before.is_definition and len(before.sides) == 2)) or is_answered:
            fix = self.source.edited("It does: check it on its own", [(0, piece.start, "")])
            question = "does it start a new exercise?"
            doubt = Doubt(question, (fix,), Place(piece.line), piece.line, only_if_proved=True)
            self.source.doubts.append(doubt)

    def _doubt_aside(self, statement: Statement) -> None:
        """After "Note that E[y] = p", a line that starts with = may go on from the one before."""
        before, (aside, *rest) = self.previous, statement.pieces
        is_aside = aside.signs and OPENS_AN_ASIDE.search(self._typed(aside))
        if before and before.sides and is_aside and rest and rest[0].link == "=":
            value = self.source.typed(before.start_of(len(before.sides) - 1), before.pieces[-1].end)
            at = self.source.formulas.rfind("=", 0, rest[0].start)
            fix = self.source.edited("It does", [(at, at, f"{value} ")])
            question = f"does line {rest[0].line} go on from line {before.pieces[-1].line}?"
            self.source.doubt(rest[0].start, question, fix)

    def _doubt_second_value(self, statement: Statement) -> None:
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

    def _doubt_formulas_by_case(self) -> None:
        """As in "y = 1: L = -log p" and then "y = 0: L = -log(1 - p)"."""
        pairs = itertools.pairwise(self.draft.statements)
        heads = [b.sides[0] for a, b in pairs if a.opening == "if" and b.sides]
        if head := next((h for h in heads if is_head(h) and heads.count(h) > 1), None):
            question = f"does `{head}` have a formula for each case? Then give each its own name"
            self.source.doubts.append(Doubt(question, (), Place(1)))

    def _start(self, statement: Statement, following: Statement | None) -> None:
        """The first statement of a chain. `following` is the one that goes on from it, if any."""
        sides, arrow_after = statement.sides, following.arrow if following else ""
        repeats = any(side in self._derivative_before() for side in statement.node.args)
        is_solved = following is not None and self._is_solved(statement)
        follows_claim = bool(statement.arrow and self.previous and not self.previous.is_definition)
        is_numeric = not unknowns_in(self.draft, statement.node)
        is_unfolded = unfolds(self.draft, statement, arrow_after)
        if following and not follows_claim and (split := split_calculation(self.draft, statement)):
            self.chains.append(_value_chain(split[0].pieces))
            self._assume(split[1])
        elif (
            works_out(self.draft, statement, arrow_after)
            or is_unfolded
            or (sides[2:] and not follows_claim)
        ):
            self._calculate(statement, following)
        elif statement.is_set or (is_solved and not is_numeric and (repeats or not follows_claim)):
            self._assume_after(statement, statement)
        else:
            self.chains.append(_value_chain(statement.pieces))
            later = self.draft.statements[self.draft.statements.index(statement) + 1 :]
            is_last = not later or (later[0].opening == "if" and len(names_in(later[0].node)) == 1)
            is_doubtful = not is_last or (self.previous and sides[1:] == (ZERO,))
            is_goal = SETS_A_GOAL.search(self._typed(statement.pieces[0]))
            self._doubt_unequal(statement)
            if not is_numeric and (is_doubtful or is_goal or self._derivative_before()):
                self._doubt_claim(statement)

    def _is_solved(self, statement: Statement) -> bool:
        """Whether the lines from here on solve something. If not, they may be a list of laws."""
        run = run_after(self.draft, statement)
        lone = _UNKNOWNS if run and run[0].concludes else (Kind.NUMBER, *_UNKNOWNS)
        has_value = any(has_side(other.node, lone) for other in [statement, *run])
        has_arrow = any(other.arrow and not other.concludes for other in run)
        return has_value or has_arrow or bool(self._derivative_before())

    def _derivative_before(self) -> tuple[Node, ...]:
        """The forms of the derivative that the statement before has worked out, if it has."""
        before = self.previous
        is_derivative = (
            before and variables_in(self.draft, before.node) and works_out(self.draft, before)
        )
        return before.sides if before and is_derivative and ZERO not in before.sides else ()

    def _assume_after(self, written: Statement, statement: Statement) -> None:
        """An equation after a derivative sets that to 0, so a slip in copying it is found."""
        node, piece, derivative = statement.node, statement.pieces[0], self._derivative_before()
        is_comparison = node.text == "=" or (node.kind == Kind.COMPARE and node.args[1:] == (ZERO,))
        is_own = variables_in(self.draft, written.node) or any(
            s in derivative for s in written.node.args
        )
        if is_own or not (derivative and self.previous and is_comparison):
            return self._assume(statement)
        last = self.previous.pieces[-1]
        condition = Node(Kind.COMPARE, node.text, (derivative[-1], ZERO))
        self._assume(Statement([replace(last, link="", node=condition, reason="")]))
        self.chains[-1] += _linked(statement, "<=>")
        self.premise = statement
        question = f"does it set the derivative in line {last.line} to 0, or is it a new given?"
        self._doubt(piece, question, *self._zero_fixes(), self._given_fix(written))

    def _calculate(self, statement: Statement, following: Statement | None) -> None:
        """A chain of values. In A = B = 0, the last relation may be a condition on B."""
        split, last = split_condition(self.draft, statement), statement.pieces[-1]
        is_derivative = bool(variables_in(self.draft, statement.node))
        is_sign = split and not split[1].sides and not is_solved_later(self.draft, statement)
        if split and ((following and not is_sign) or statement.is_set):
            identity, condition = split
            if not (statement.is_definition and len(identity.sides) == 2):
                self.chains.append(_value_chain(identity.pieces))
            if not (is_derivative or statement.is_definition):
                question = "are its first two sides equal for all values, or is that a condition?"
                self._doubt(statement.pieces[0], question, self._given_fix(statement))
            self._assume_after(statement, condition)
        elif split and is_derivative and split[1].sides:
            self.chains += [_value_chain(part.pieces) for part in split]
            if not self.source.points:  # With "when x = 2", it is a claim about that point.
                question = f"is `{split[1].node}` a condition to solve, or an identity?"
                self._doubt(last, question, self._condition_fix(last))
        else:
            self.chains.append(_value_chain(statement.pieces))
            if following and may_be_condition(self.draft, statement, following):
                self._doubt(statement.pieces[0], _IDENTITY_OR_CONDITION, self._given_fix(statement))
            elif self._derivative_before() and gives_unknown(self.draft, statement):
                self._doubt_claim(statement)
            elif following and is_derivative and statement.sides[2:]:
                question = "is its last equation a condition to solve?"
                self._doubt(last, question, self._condition_fix(last), only_if_proved=True)

    def _assume(self, statement: Statement) -> None:
        """Start a chain from a condition. After "given", the condition before it still holds."""
        line, premise = _line(statement, ""), self.premise
        if premise and not self.is_in_case:
            self.result = self.chains[-1][-1]
        self.is_in_case = statement.opening == "if"
        self._close()
        self.source.given.append(f"In line {line.number}, `{line.node}` is taken as given.")
        if statement.opening == "given" and premise:
            line = replace(line, node=Node(Kind.AND, "", (premise.node, line.node)))
        piece = statement.pieces[0]
        if self.is_in_case and self.result and self._uses(self.result, statement):
            line = replace(line, node=Node(Kind.AND, "", (self.result.node, line.node)))
        if not statement.opening or "given that" in self._typed(piece).lower():
            edit = self._with_word(piece, "suppose")
            fix = self.source.edited("It is a proof by contradiction", [edit])
            line = replace(line, supposing=fix)
        is_value = statement.sides[1:] and statement.sides[0].kind == Kind.NAME
        is_value = is_value and not names_in(statement.sides[-1])
        opens_case = statement.opening or is_value or line.node.kind == Kind.AND
        self.chains.append([replace(line, opens_case=bool(opens_case))])
        self.premise = Statement([replace(statement.pieces[0], node=line.node)])

    def _uses(self, result: Line, case: Statement) -> bool:
        """Whether a result holds in a case, as p = k/n does in "With k = 3, p = 3/n"."""
        words, piece = f"using line {result.number}", case.pieces[0]
        fix = self.source.edited("It does", [self.source.with_reason(piece.line, words)])
        self.source.doubt(piece.start, f"does `{result.node}` hold in this case too?", fix)
        head, claims = result.node.args[0], run_after(self.draft, case)
        is_formula = result.node.text == "=" and head.kind == Kind.NAME
        is_put_in = is_formula and set() < names_in(case.node) <= names_in(result.node.args[1])
        is_put_in &= any(head.text in names_in(claim.node) for claim in claims)
        return is_put_in or self.source.has_reason(piece.line, words)

    def _close(self) -> int:
        """End the open chain, and count the chains. A condition alone claims nothing."""
        if self.premise and len(self.chains[-1]) == 1:
            self.chains.pop()
        elif self.premise:
            links = {line.relation for line in self.chains[-1][1:]}
            follows = "has the same solutions" if links == {"<=>"} else "follows from it"
            self.source.given[-1] = f"{self.source.given[-1][:-1]}; each later line {follows}."
        self.premise = None
        return len(self.chains)

    def _link(self, statement: Statement) -> None:
        node, piece = statement.node, statement.pieces[0]
        # A derivative with a wrong factor has the right zeros, so it is also checked alone.
        is_derivative = variables_in(self.draft, node) and works_out(self.draft, statement)
        is_zero = node.text.endswith(" =") and node.args[-1] == ZERO
        if is_derivative and is_zero and (split := split_condition(self.draft, statement)):
            self.chains.insert(-1, _value_chain(split[0].pieces))
        if statement.arrow == "<=>" and len(self.chains[-1]) == 1:  # This asserts neither side.
            self.chains[-1][0] = replace(self.chains[-1][0], supposing=None)
        if self.chains[-1][1:] and self.chains[-1][-1].node.text == "~=":
            self.chains.append([replace(self.chains[-1][-2], relation="")])  # the last exact line
        # No equation follows from x ≈ 1.4, as one does from x = √2 ≈ 1.4.
        parts = node.args if node.kind in (Kind.OR, Kind.AND) else (node,)
        is_rounded = any(p.text.startswith("~=") and unknowns_in(self.draft, p) for p in parts)
        is_rounded |= node.text.endswith("~=") and bool(unknowns_in(self.draft, node.args[-2]))
        is_weaker = is_rounded or stands_alone(self.draft, statement)
        before = [line.node for line in self.chains[-1]]
        arrow = "=>" if is_rounded else statement.arrow or ("=>" if is_weaker else "<=>")
        self.chains[-1] += _linked(statement, arrow)
        if not (statement.arrow or is_weaker):
            self._doubt_link(statement)
        if before[-1].kind == Kind.OR and node in before[-1].args:
            question = "does it pick one of the solutions, for a reason that `where` does not give?"
            self._doubt(piece, question, self._given_fix(statement), only_if_it_helps=True)
        is_bound = before[-1].text[:1] in ("<", ">") and not before[-1].args[1].text.isdigit()
        if is_bound and node.text == "=" and node.args[1].text.isdigit():
            bound = [(*span, before[-1].text[0] + "=") for span in piece.signs]
            fix = self.source.edited("It is: write it as a bound", bound)
            self._doubt(piece, "is it the first whole number within the bound?", fix)
        self._doubt_case(statement)
        self._doubt_new_names(statement, piece, before)
        self._check_unused(statement)
        self.premise = statement

    def _check_unused(self, statement: Statement) -> None:
        """After R(c) = …, an equation without R may be its derivative, set to 0."""
        head, piece = next(iter(self.chains[-1][0].node.args), ZERO), statement.pieces[0]
        others = [statement.node, *self.draft.given()]
        is_unused = head.kind == Kind.APPLY and not any(head.text in names_in(n) for n in others)
        if is_unused and is_head(head) and statement.sides[1:] == (ZERO,) and not statement.arrow:
            derivative = replace(head, text=head.text + "'")
            edit = piece.start, piece.start, f"{derivative} = "
            fix = self.source.edited(f"Start line {piece.line} with {derivative} =", [edit])
            raise self.source.question(piece.start, f"is this the derivative of {head}?", fix)

    def _doubt(
        self, piece: Piece, question: str, *fixes: Fix, chain: int = -1, **options: bool
    ) -> None:
        start = self.chains[chain][0]
        doubt = Doubt(question, fixes, Place(piece.line), piece.line, start, **options)
        self.source.doubts.append(doubt)

    def _typed(self, piece: Piece) -> str:
        """The whole of its line, with the words and the reason."""
        return self.source.written.text[slice(*self.source.lines[piece.line - 1])]

    def _with_arrow(self, statement: Statement, arrow: str, meaning: str, *more: Edit) -> Fix:
        piece = statement.pieces[0]
        label = f"Line {piece.line} {meaning}: {arrow}"
        return self.source.edited(label, [(piece.start, piece.start, f"{arrow} "), *more])

    def _with_word(self, piece: Piece, word: str) -> Edit:
        typed = rf"\text{{{word} }} " if is_latex(self.source.formulas) else f"{word} "
        return piece.start, piece.start, typed

    def _given_fix(self, *statements: Statement) -> Fix:
        edits = [self._with_word(statement.pieces[0], "given") for statement in statements]
        return self.source.edited(f"Take line {statements[-1].pieces[0].line} as given", edits)

    def _condition_fix(self, last: Piece) -> Fix:
        at = self.source.formulas.rfind("=", 0, last.end)
        return self.source.edited("It is a condition", [(at, at + 1, "=!")])

    def _zero_fixes(self) -> list[Fix]:
        if not (self.previous and self._derivative_before()):
            return []
        last = self.previous.pieces[-1]
        return [self.source.edited(f"Set line {last.line} to 0", [(last.end, last.end, " = 0")])]

    def _doubt_claim(self, statement: Statement) -> None:
        fixes = *self._zero_fixes(), self._given_fix(statement)
        self._doubt(statement.pieces[0], _IDENTITY_OR_CONDITION, *fixes)

    def _doubt_unequal(self, statement: Statement) -> None:
        """log(a + b) ≠ log a + log b warns against a rule, though the two sides may be equal."""
        node, piece = statement.node, statement.pieces[0]
        if node.text == "!=" and all(s.kind not in _UNKNOWNS and names_in(s) for s in node.args):
            edits = [(*span, "=") for span in piece.signs]
            fix = self.source.edited("It does: find a counterexample to =", edits)
            self._doubt(piece, 'does ≠ mean "not always equal"?', fix)

    def _doubt_case(self, statement: Statement) -> None:
        """In "if n > 0: n p = k => p = k/n", the first equation does not follow from n > 0."""
        case, piece = self.previous, statement.pieces[0]
        if case and case.opening and run_after(self.draft, statement):
            first, last = case.pieces[0], case.pieces[-1]
            typed, start = (
                self.source.typed(first.start, last.end),
                self.source.lines[first.line - 1][0],
            )
            text = self.source.edited("", [(start, piece.start, "")]).text
            fix = replace(assuming(self.source.written, f"It is: assume {typed}", typed), text=text)
            question = f"is `{statement.node}` to be solved, given {typed}?"
            self._doubt(piece, question, fix, only_if_it_helps=True)

    def _doubt_link(self, statement: Statement) -> None:
        piece, previous = statement.pieces[0], self.previous
        follows = self._with_arrow(statement, "=>", "follows")
        same = self._with_arrow(statement, "<=>", "has the same solutions")
        self.source.conventions.append("Equations with no arrow between them are joined by <=>.")
        question = "is it only meant to follow from the line before?"
        self._doubt(piece, question, follows, same, only_if_it_helps=True)
        if any(other.link == "=>" and other.line == piece.line for other in self.draft.pieces()):
            case = self.source.edited("It is a new case", [self._with_word(piece, "if")])
            self._doubt(piece, "does it start a new case?", case, same, only_if_it_helps=True)
        is_added = "also" in self._typed(piece).lower()
        if previous and (is_added or statement is not self.draft.statements[-1]):
            is_start = self.chains[-1][0].node == previous.node and not previous.opening
            given = self._given_fix(previous, statement) if is_start else self._given_fix(statement)
            self._doubt(piece, "is it a new given?", given, same, only_if_independent=not is_added)

    def _doubt_new_names(self, statement: Statement, piece: Piece, before: list[Node]) -> None:
        """In c_0 = y, a name that no line before has may be the unknown, or be defined here."""
        before += [self.previous.node] if self.previous and self.previous.opening else []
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
        self._doubt(piece, f"what does `{new[0]}` stand for? No line before has it", *fixes)


def _first_item(statement: Statement) -> Statement:
    """The w = 2 of a list such as w = 2, b = 1."""
    piece = statement.pieces[0]
    is_list = piece.node.kind == Kind.AND
    return Statement([replace(piece, node=piece.node.args[0])]) if is_list else statement


def _line(statement: Statement, relation: str) -> Line:
    return Line(statement.pieces[0].line, relation, statement.node, statement.pieces[-1].reason)


def _linked(statement: Statement, arrow: str) -> list[Line]:
    """A statement that goes on over several lines is checked as far as each."""
    pieces = statement.pieces
    parts = (Statement(pieces[: count + 1]) for count in range(len(pieces)))
    whole = (part for part in parts if part.node.kind in STATEMENTS)
    return [replace(_line(part, arrow), number=part.pieces[-1].line) for part in whole]


def _value_chain(pieces: list[Piece]) -> list[Line]:
    first, *rest = (Line(piece.line, piece.link, piece.node, piece.reason) for piece in pieces)
    return [replace(first, relation=""), *rest]
