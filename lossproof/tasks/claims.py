"""A "show that" task as a lecturer poses it, and the notation in which a student answers it."""

import re
import textwrap
from dataclasses import dataclass, replace
from functools import lru_cache

from lossproof.deciding import decide
from lossproof.render.conditions import conditions
from lossproof.syntax.errors import NotationError, Place
from lossproof.syntax.names import BUILT_IN, GREEK, LINKING_WORDS, parts
from lossproof.syntax.reading import parse_like, read
from lossproof.syntax.tree import ARROWS, Kind, Node
from lossproof.tasks.problem import Claim, Problem, Step
from lossproof.verdict import Derivation, Verdict

MOST_LINES = 40
LONGEST_LINE = 600
# What only arranges LaTeX on the page.
_LAYOUT = r"\\(?:begin|end)\{(?:align|gather|equation|split)\w*\*?\}|\\[][()]|[$&]"
# What people put around a line on paper: its number, a linking word, or the end of the proof.
_ASIDES = r"(?i)^(?:\d+[.)]\s+)?(?:(?:so|then|thus|hence|therefore)\b,?)?|(?:\bQ\.?E\.?D|[.∎□\s])+$"


def show_that(
    introduction: str,
    solution: str,
    where: str = "",
    *,
    idea: str = "",
    moral: str = "",
    min_steps: int = 1,
    draft: str = "",
    points: float = 3,
) -> Problem:
    """A problem whose answer is a derivation, which is marked line by line.

    Args:
        introduction: Markdown, which may be empty. The claim and its assumptions follow it.
        solution: One chain, as for `derive`. Its first line is the start, and its last the goal.
        where: The assumptions and definitions. A student cannot change them.
        idea: Words that stand before the solution, as `moral` stands after it.
        min_steps: How many lines of real work must stand between the start and the goal.
        draft: Lines that the student is given to repair or to complete.
        points: What the solution is worth on paper.
    """
    solution = textwrap.dedent(solution).strip()
    model = read(solution, where)
    first, last = model.conclusion()[0], model.conclusion()[-1]
    relation = last.relation or last.node.text
    if relation not in ("=", "<", "<=", ">", ">=", *ARROWS) or len(model.lines) < 3:
        raise NotationError(
            "the solution must be a chain of three lines or more, linked by =, <, <=, >, >=, <=> "
            "or =>"
        )
    start, goal = (first.node, last.node) if last.relation else last.node.args
    shown = Derivation(model).conclusion
    given = [f"${c.latex}$" for c in shown.side_conditions if c.role != "bookkeeping"]
    statement = f"{introduction}\n\nShow that\n\n$$\n{shown.formula}\n$$"
    statement += f"\n\nwhere {', '.join(given)}." if given else ""
    first_lines = textwrap.dedent(draft).strip() or solution.partition("\n")[0].partition("#")[0]
    claim = Claim(str(start), relation, str(goal), first_lines.strip(), min_steps)
    return Problem(
        statement.strip(), (Step(idea, solution, where, points),), moral=moral, claim=claim
    )


@dataclass(frozen=True)
class Entry:
    """One formula of a student's, and the relation or arrow before it. The start has line 0."""

    line: int
    link: str
    node: Node


class Notation:
    """The names and assumptions of a task. Each step is read and proved within them."""

    def __init__(self, claim: Claim, model: Step) -> None:
        self.model = read(model.algebra, model.where)
        self.symbols = {n.text for n in self.model.nodes() if n.kind in (Kind.NAME, Kind.MEMBER)}
        self.functions = {n.text for n in self.model.nodes() if n.kind in (Kind.CALL, Kind.APPLY)}
        self.start, self.goal = (
            piece.node for piece in parse_like(f"{claim.start}\n=> {claim.goal}", self.model)
        )
        # A sum from 1 to n makes n a positive integer, also in a step that has no sum left.
        stated = {str(assumption.node) for assumption in self.model.assumptions}
        shown = conditions(self.model, self.model.conclusion())
        ranges = [str(c.node) for c in shown if c.role == "bookkeeping" and c.node]
        implied = [text for text in ranges if text not in stated]
        implied += [f"{name} in Z" for name in sorted(self.model.whole_names())]
        self.where = ", ".join(filter(None, [model.where.strip().rstrip(","), *implied]))

    def entries(self, text: str) -> list[Entry]:
        """The formulas of a student's text. Raises `NotationError` at one that cannot be read."""
        sides = {"LHS": self.start, "RHS": self.goal}
        rows = [re.sub(_LAYOUT, " ", row).strip() for row in re.split(r"\n|\\\\(?:\[\w+\])?", text)]
        rows = [re.sub(_ASIDES, "", row) or "#" for row in rows if row]
        if len(rows) > MOST_LINES or any(len(row) > LONGEST_LINE for row in rows):
            raise NotationError(f"write at most {MOST_LINES} lines, of {LONGEST_LINE} characters")
        text = re.sub(
            r"(?:\\text\{)?\b([LR]HS)\b\}?", lambda name: f"({sides[name[1]]})", "\n".join(rows)
        )
        try:
            pieces = parse_like(text, self.model)
            return [Entry(it.line, it.link, self._in_own_names(it.node, it.line)) for it in pieces]
        except NotationError as error:
            line = error.place and error.place.line
            if line and line <= len(rows) and self._has_words(rows[line - 1].partition("#")[0]):
                advice = "write only a formula, and put any words or remarks after a #"
                raise NotationError(advice, Place(line)) from None
            raise

    def step(self, before: Entry, link: str, after: Entry) -> Verdict:
        """The verdict on one step, under the task's assumptions and no others."""
        text = f"{before.node}\n{link} {after.node}"
        try:
            return _decided(text, self.where, before.line or after.line, after.line)
        except ValueError as error:
            raise NotationError(getattr(error, "problem", str(error)), Place(after.line)) from None

    def _has_words(self, row: str) -> bool:
        known = {*self.symbols, *BUILT_IN, *GREEK, *LINKING_WORDS, "LHS", "RHS"}
        pairs = re.findall(r"(?<![\\\w])([A-Za-z]{3,}) ([A-Za-z]{3,})", row)
        return row.endswith(":") or any(known.isdisjoint(pair) for pair in pairs)

    def _in_own_names(self, formula: Node, line: int) -> Node:
        """A solution is often called θ̂ or c*, and f_1 is often typed f1."""
        own = {parts(name): name for name in self.symbols}
        free = formula.free_names()

        def renamed(node: Node) -> Node:
            is_new = node.kind == Kind.NAME and node.text in free - self.symbols
            if not is_new and (node.kind != Kind.APPLY or node.text.rstrip("'") in self.functions):
                return node
            name = own.get(parts(re.sub("_(hat|star)$", "", node.text)))
            if name is None or node.args:
                raise NotationError(
                    f"{node.text} is not one of the task's names, which are "
                    f"{', '.join(sorted(self.symbols - {'e'}))}. A line cannot define or assume "
                    "anything, so write it out with these",
                    Place(line),
                )
            return Node(Kind.NAME, name)

        return formula.changed(renamed)


@lru_cache(maxsize=1024)
def _decided(text: str, where: str, *numbers: int) -> Verdict:
    step = read(text, where, strict=True)
    lines = (replace(line, number=n) for line, n in zip(step.lines, numbers, strict=True))
    return decide(replace(step, lines=tuple(lines)))
