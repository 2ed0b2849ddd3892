"""An implied claim, and the forms of a line that decide whether it makes one."""

from __future__ import annotations

from dataclasses import dataclass

from lossproof.syntax.draft import names_in
from lossproof.syntax.problem import Problem
from lossproof.syntax.source import ONLY_FOLLOWS
from lossproof.syntax.tree import Kind, Node


@dataclass(frozen=True)
class Implied:
    """A claim to ask about if it is false.

    Attributes:
        denial: The reason by which the writer says that it is not meant.
        premises: If there are any, it is asked about only if one of them is proved.
        excuses: It is not asked about if one of these holds wherever it has a value.
        needs_value: Whether it is false also where it has no value.
        is_algebra: Whether the claim is that its step only rearranges.
    """

    claim: Problem
    question: str
    denial: str = ONLY_FOLLOWS
    premises: tuple[Problem, ...] = ()
    excuses: tuple[Problem, ...] = ()
    needs_value: bool = False
    is_algebra: bool = False

    @property
    def line(self) -> int:
        return self.claim.lines[-1].number


def isolates(node: Node) -> bool:
    """Whether a letter stands alone on one side, and on no other."""
    return any(
        side.kind == Kind.NAME and sum(side.text in names_in(other) for other in node.args) == 1
        for side in node.args
    )


def is_solved(node: Node) -> bool:
    """Whether a letter stands alone on one side, and no letter on the other."""
    return sum(bool(names_in(side)) for side in node.args) == 1 and isolates(node)
