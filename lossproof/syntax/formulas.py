"""The formulas of a text and the conditions beside them, before any tree is built."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from lossproof.syntax.surface import (
    RELATIONS,
    Item,
    Items,
    rewritten,
    sign_of,
)
from lossproof.syntax.tree import ARROWS

LINKS = (*RELATIONS, *ARROWS)
STATES = (*RELATIONS, "in", "~", ":=")
OPERATORS = ("+", "-", "*", "/", "and", "or")
WORDED_SIGNS = (*ARROWS, "->", "where", "forall", "given", "let", "and", "or")
_PUNCTUATION = (",", ";", ".", ":", "gap")


@dataclass(frozen=True)
class Formula:
    """`link` is the relation or the arrow before it, if there is one."""

    link: str
    items: Items
    opening: str = ""  # "given" or "if"
    concludes: bool = False


@dataclass
class Rows:
    formulas: list[Formula] = field(default_factory=list)
    conditions: list[Items] = field(default_factory=list)  # also the items of `where`
    units: list[Item] = field(default_factory=list)

    def roots(self) -> list[Items]:
        return [*(formula.items for formula in self.formulas), *self.conditions]

    def rewrite(self, change: Callable[[Items], Items]) -> None:
        self.formulas = [replace(f, items=rewritten(f.items, change)) for f in self.formulas]
        self.conditions = [rewritten(item, change) for item in self.conditions]


def trimmed(row: Items) -> Items:
    kept = [place for place, item in enumerate(row) if sign_of(item) not in (*_PUNCTUATION, "let")]
    return row[kept[0] : kept[-1] + 1] if kept else ()
