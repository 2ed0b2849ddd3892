"""What each statement of a text asserts: an identity to check, or a condition to work from."""

from __future__ import annotations

import itertools
from dataclasses import replace

from lossproof.syntax.draft import Draft, Piece, Statement, names_in
from lossproof.syntax.errors import Fix, NotationError, Place
from lossproof.syntax.misreadings import Misreadings
from lossproof.syntax.problem import Line
from lossproof.syntax.source import IN_GENERAL, ONLY_HERE
from lossproof.syntax.statements import (
    UNKNOWNS,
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
from lossproof.syntax.vocabulary import SETS_A_GOAL

_IDENTITY_OR_CONDITION = "is it meant to hold for all values, or is it a condition?"


class Claims:
    """Lays the statements out as chains of lines. A line with no relation starts a chain."""

    def __init__(self, draft: Draft):
        self.draft, self.source = draft, draft.roles.source
        self.chains: list[list[Line]] = []
        self.doubts = Misreadings(draft, self.chains)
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
        self.doubts.formulas_by_case()
        if not self.chains:
            raise NotationError("this only defines or assumes; there is nothing to check", Place(1))

    def _add_as_one_chain(self, first: Statement, *rest: Statement) -> None:
        self.chains.append([_line(first, "")] if rest else _value_chain(first.pieces))
        for statement in rest:
            self.chains[-1] += _linked(statement, statement.arrow or "<=>")

    def _add(self, statement: Statement, following: Statement | None) -> None:
        if statement.opening:
            return self._assume(statement)
        if self.previous:
            self.doubts.aside(self.previous, statement)
        if self.previous and (following or statement.node.kind == Kind.AND):
            self.doubts.new_exercise(self.previous, statement, bool(self.premise))
        is_answer = any(s.kind in UNKNOWNS or not names_in(s) for s in statement.sides)
        is_answer = is_answer and goes_on(self.draft, statement) and not following
        if self.solution and not self.premise and is_answer:
            self.chains.append([self.solution, *_linked(statement, "=>")])
            return None
        is_general = self.source.has_reason(statement.pieces[0].line, IN_GENERAL)
        if self.premise and goes_on(self.draft, statement) and not is_general:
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
        self.doubts.second_value(statement)
        if was_solving and self.chains[count:]:
            marks = [self.source.with_reason(piece.line, ONLY_HERE) for piece in statement.pieces]
            fix = self.doubts.with_arrow(statement, "=>", "holds at the solution", *marks)
            question = "is it meant only where the lines before it hold?"
            for piece in statement.pieces:
                self.doubts.add(piece, question, fix, chain=count, only_if_it_helps=True)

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
        self.doubts.add(piece, "is it a new equation?", self.doubts.given_fix(statement))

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
            is_goal = SETS_A_GOAL.search(self.doubts.typed(statement.pieces[0]))
            self.doubts.unequal(statement)
            if not is_numeric and (is_doubtful or is_goal or self._derivative_before()):
                self._doubt_claim(statement)

    def _is_solved(self, statement: Statement) -> bool:
        """Whether the lines from here on solve something. If not, they may be a list of laws."""
        run = run_after(self.draft, statement)
        lone = UNKNOWNS if run and run[0].concludes else (Kind.NUMBER, *UNKNOWNS)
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
        self.doubts.add(piece, question, *self._zero_fixes(), self.doubts.given_fix(written))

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
                self.doubts.add(statement.pieces[0], question, self.doubts.given_fix(statement))
            self._assume_after(statement, condition)
        elif split and is_derivative and split[1].sides:
            self.chains += [_value_chain(part.pieces) for part in split]
            if not self.source.has_point:  # With "when x = 2", it is a claim about that point.
                question = f"is `{split[1].node}` a condition to solve, or an identity?"
                self.doubts.add(last, question, self.doubts.condition_fix(last))
        else:
            self.chains.append(_value_chain(statement.pieces))
            if following and may_be_condition(self.draft, statement, following):
                self.doubts.add(
                    statement.pieces[0], _IDENTITY_OR_CONDITION, self.doubts.given_fix(statement)
                )
            elif self._derivative_before() and gives_unknown(self.draft, statement):
                self._doubt_claim(statement)
            elif following and is_derivative and statement.sides[2:]:
                question = "is its last equation a condition to solve?"
                self.doubts.add(
                    last, question, self.doubts.condition_fix(last), only_if_proved=True
                )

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
        if not statement.opening or "given that" in self.doubts.typed(piece).lower():
            edit = self.doubts.with_word(piece, "suppose")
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
        node, previous = statement.node, self.previous
        assert previous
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
            self.doubts.missing_arrow(previous, statement)
        if not statement.arrow:
            self.doubts.end_of_case(statement, self.is_in_case)
        self.doubts.choice(before[-1], statement)
        self.doubts.case(previous, statement)
        self.doubts.new_names(previous, statement, before)
        self.doubts.check_unused(statement)
        self.premise = statement

    def _zero_fixes(self) -> list[Fix]:
        if not (self.previous and self._derivative_before()):
            return []
        last = self.previous.pieces[-1]
        return [self.source.edited(f"Set line {last.line} to 0", [(last.end, last.end, " = 0")])]

    def _doubt_claim(self, statement: Statement) -> None:
        fixes = *self._zero_fixes(), self.doubts.given_fix(statement)
        self.doubts.add(statement.pieces[0], _IDENTITY_OR_CONDITION, *fixes)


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
