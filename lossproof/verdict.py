"""The outcome of a check, and how it is shown."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from lossproof.render import layout, messages
from lossproof.render.conditions import Role, conditions, styled
from lossproof.render.typeset import RELATIONS, latex
from lossproof.syntax.errors import Fix, offered
from lossproof.syntax.names import filled
from lossproof.syntax.problem import Line, Problem


@dataclass(frozen=True)
class Finding:
    """The prover's answer. Formulas in its message stand between backticks."""

    status: Literal["proved", "refuted", "undecided"]
    line: int | None
    message: str
    counterexample: dict[str, Any] | None = None
    assumptions: tuple[str, ...] = ()  # as typed in `where`; with them the step may be proved
    is_vetoed: bool = False  # the kernel and the veto disagree, so one of them has a bug
    fixes: tuple[Fix, ...] = ()
    is_only_undefined: bool = False  # refuted, but not seen to be false where it has a value
    holds_elsewhere: bool = False  # refuted, but proved wherever it has a value
    needs_case: bool = False  # proved only with the first line of a chain as an assumption


class _AsTyped:
    """The arguments of `check` or `derive`."""

    _problem: Problem

    @property
    def text(self) -> str:
        """The derivation as it was typed."""
        return self._problem.written.text

    @property
    def where(self) -> str:
        """The assumptions as they were typed."""
        return self._problem.written.where

    @property
    def macros(self) -> str:
        """The macros that were passed."""
        return self._problem.written.macros

    @property
    def lemmas(self) -> tuple[Derivation, ...]:
        """What was passed as `using`."""
        return tuple(map(Derivation, self._problem.lemmas))


@dataclass(frozen=True, repr=False)
class Verdict(_AsTyped):
    """What `check` found. It is true only if every step is proved.

    Attributes:
        status: ``"proved"``, ``"refuted"`` or ``"undecided"``.
        line: The first line that fails, counting non-blank lines from 1; None if proved.
        message: The outcome in a sentence or two.
        counterexample: If refuted, exact (SymPy) values by name; otherwise None.
        fixes: Likely repairs, each with a `label` and the `text` and `where` to check next.
        given: If proved, what was taken as given and so was not checked, in sentences.
        conventions: The conventions by which the text was read, in sentences.
    """

    status: Literal["proved", "refuted", "undecided"]
    line: int | None
    message: str
    counterexample: dict[str, Any] | None
    _problem: Problem = field(compare=False)
    _marked: str = field(compare=False)
    fixes: tuple[Fix, ...] = ()
    given: tuple[str, ...] = ()
    conventions: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __repr__(self) -> str:
        said = f"{self.status.capitalize()}. {self.message}"
        return "\n".join([said, *offered(self.fixes, self.macros)])

    @property
    def latex(self) -> str:
        """The derivation as far as it was checked, without dollar signs."""
        return layout.display(self._problem, self.status, self.line)

    @property
    def markdown(self) -> str:
        """The display and the message, without the fixes."""
        problem, notes = self._problem, self._problem.notes
        sentences = (notes.given if self else ()) + notes.conventions
        said = filled(self._marked + messages.notes(sentences), (n.text for n in problem.nodes()))
        status = self.status.capitalize()
        return f"$$\n{self.latex}\n$$\n\n**{status}.** {layout.sentence(said, problem)}"

    def _repr_markdown_(self) -> str:
        if self and not (self.given or self.conventions):
            return f"$$\n{self.latex}\n$$"
        code = "\n".join(offered(self.fixes, self.macros)).strip().replace("````", "")
        return f"{self.markdown}\n\n````python\n{code}\n````" if code else self.markdown


@dataclass(frozen=True)
class Row:
    """One line of a derivation.

    Attributes:
        relation: In LaTeX, what links it to the row before; empty in the first.
        latex: Its formula.
        reason: Plain text, which nobody has checked; it may be empty.
        pieces: The formula again, broken into rows that fit a column of text.
    """

    relation: str
    latex: str
    reason: str
    pieces: tuple[str, ...]


@dataclass(frozen=True)
class SideCondition:
    """Something that a derivation rests on.

    Attributes:
        role: ``"definition"``; ``"condition"``, which restricts the claim; or ``"bookkeeping"``,
            such as the range of an index or a definition that the reader has just seen.
        latex: The formula, for running text.
        display: For a definition, the same as a display of its own.
    """

    role: Role
    latex: str
    display: str = ""


@dataclass(frozen=True, repr=False)
class Derivation(_AsTyped):
    r"""A proved derivation, as `derive` returns it. In a notebook it is shown typeset.

    Its LaTeX has no dollar signs. ``derive(d.text, d.where, using=d.lemmas, macros=d.macros)``
    proves `d` again.

    >>> from lossproof import derive
    >>> bound = derive("log(2c) \n = log(2) + log(c)  # product \n < log(2)", "0 < c < 1")
    >>> bound.rows[1].relation, bound.rows[1].latex, bound.rows[1].reason
    ('=', '\\log 2 + \\log c', 'product')
    >>> bound.conclusion
    log(2*c) < log(2)
    where 0 < c < 1
    """

    _problem: Problem
    _brief: bool = False
    _defined: frozenset[str] = frozenset()

    @property
    def conclusion(self) -> Derivation:
        """The same derivation, shown as one claim that relates its first line to its last.

        Raises:
            ValueError: If the steps relate them in no way, as in a < b > c.
        """
        self._problem.conclusion()
        return replace(self, _brief=True)

    @property
    def rows(self) -> tuple[Row, ...]:
        """The lines, one by one."""
        rows = []
        for line in self._lines():
            node = styled(line.node, self._problem)
            relation = RELATIONS[line.relation] if line.relation else ""
            rows.append(Row(relation, latex(node), line.reason, tuple(layout.pieces(node))))
        return tuple(rows)

    @property
    def assumptions(self) -> tuple[str, ...]:
        """In LaTeX: declarations, definitions, assumptions, and what the proof took for granted."""
        return tuple(condition.latex() for condition in conditions(self._problem, self._lines()))

    @property
    def side_conditions(self) -> tuple[SideCondition, ...]:
        """The same as `assumptions`, each with its role, from which a page decides what to show."""
        found = []
        for condition in conditions(self._problem, self._lines()):
            if condition.defines in self._defined:
                found.append(SideCondition("bookkeeping", condition.latex()))
            elif condition.role == "definition":
                found.append(
                    SideCondition("definition", condition.latex(), layout.definition(condition))
                )
            else:
                found.append(SideCondition(condition.role, condition.latex()))
        return tuple(found)

    @property
    def formula(self) -> str:
        """The rows, aligned, with their reasons."""
        return layout.aligned(self._problem, self._lines())

    @property
    def latex(self) -> str:
        """The whole display: the formula, the assumptions and the mark."""
        return layout.display_of(self._problem, self._lines(), checked=True)

    def _lines(self) -> list[Line]:
        return self._problem.conclusion() if self._brief else list(self._problem.lines)

    def __repr__(self) -> str:
        return layout.plain(self._problem, self._lines())

    def _repr_latex_(self) -> str:
        return f"$${self.latex}$$"


class DerivationError(Exception):
    """Raised by `derive` when a step is not proved. `verdict` says which, and why."""

    def __init__(self, verdict: Verdict):
        super().__init__(verdict)
        self.verdict = verdict

    def __str__(self) -> str:
        return self.verdict.message

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of our own frames."""
        return [f"DerivationError: {self}", *offered(self.verdict.fixes, self.verdict.macros)]
