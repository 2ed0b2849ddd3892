"""What has been established about a loss so far, and the one way to establish more: the prover."""

from __future__ import annotations

import time
from dataclasses import dataclass, field, replace

from lossproof.analysis.guesses import Guesser
from lossproof.analysis.loss import ETA, PROBABILITIES, Loss, Range, Values
from lossproof.deciding import decide
from lossproof.render.typeset import latex
from lossproof.syntax.reading import parse, read
from lossproof.syntax.tree import Node
from lossproof.verdict import Derivation, Verdict


@dataclass(frozen=True)
class Case:
    """The one best prediction for each η in a range."""

    etas: Range
    best: Node


@dataclass
class Work:
    loss: Loss
    defined: bool = False
    # Allowed values of the parameters. They guide guesses and give counterexamples.
    samples: list[Values] = field(default_factory=list)
    # The loss between its corners, from left to right; empty if they were not found.
    pieces: list[Loss] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)
    least_risks: list[Node] = field(default_factory=list)
    attained: bool | None = None
    proper: bool | None = None
    convex: bool | None = None
    paragraphs: list[str] = field(default_factory=list)
    deadline: float = float("inf")

    @property
    def r(self) -> str:
        """The name of the risk, which no parameter may share."""
        names = ("r", "R", *(f"r_{k}" for k in range(len(self.loss.parameters))))
        return next(name for name in names if name not in self.loss.parameters)

    @property
    def slope(self) -> str:
        return f"diff({self.r}(c), c)"

    def curves(self, values: Values) -> list[Loss]:
        """The loss for one choice of parameters: in pieces if they are known, or else whole."""
        return [piece.given(values) for piece in self.pieces or [self.loss]]

    def guesser(self, span: Range) -> Guesser:
        return Guesser(span, self.samples[0])

    def verdict(
        self, text: str, *where: str, etas: Range = PROBABILITIES, on: Loss | None = None
    ) -> Verdict | None:
        """Check a claim for all `etas` and parameters. r(c) is the risk, or that `on` a piece."""
        if time.process_time() > self.deadline:
            raise TimeoutError
        given = [*where, etas.around(ETA)]
        if f"{self.r}(" in text:
            given.append(f"{self.r}(c) := {(on or self.loss).risk}")
        try:
            return decide(read(text, self.loss.where(*given), {"eta", *self.loss.parameters}))
        except ValueError:  # a guess may be too long to read, or assume the impossible
            return None

    def proves(self, text: str, *where: str, etas: Range = PROBABILITIES) -> bool:
        return bool(self.verdict(text, *where, etas=etas))

    def shown(
        self, text: str, *where: str, etas: Range = PROBABILITIES, on: Loss | None = None
    ) -> str:
        """The claim as a display if it is proved, and otherwise nothing."""
        if not (verdict := self.verdict(text, *where, etas=etas, on=on)):
            return ""
        # The analysis opens with the definition of the risk, so no display repeats it.
        derivation = Derivation(replace(verdict._problem, definitions=()))
        return f"$$\n{derivation.latex}\n$$"

    def counterexample(
        self, claim: str, *where: str, etas: Range = PROBABILITIES
    ) -> dict[str, Node] | None:
        """Values at which the checker refutes a claim."""
        verdict = self.verdict(claim, *where, etas=etas)
        if verdict is None or verdict.counterexample is None:
            return None
        writer = Guesser(Range(), {})
        # The checker gives no value to a name on which nothing depends.
        point = {"eta": parse("1/2")} | dict.fromkeys(self.loss.parameters, parse("1"))
        return point | {name: writer.as_it_is(v) for name, v in verdict.counterexample.items()}

    def say(self, *paragraphs: str) -> None:
        self.paragraphs += filter(None, paragraphs)


def inline(formula: object) -> str:
    return f"${latex(parse(str(formula)), small=True)}$"


def listed(values: Values) -> str:
    return " and ".join(inline(f"{name} = {value}") for name, value in values.items())
