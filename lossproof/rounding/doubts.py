"""Whether rounding explains a refutation, and how the writer could say so."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

import mpmath
from mpmath import mpf

from lossproof.rounding.constants import constants
from lossproof.rounding.numbers import DIGITS, Numbers, decimals, is_exact, is_same, rounds
from lossproof.syntax.errors import Place
from lossproof.syntax.problem import Doubt, Line, Problem, chains_of, links_of
from lossproof.syntax.source import Edit, Source
from lossproof.syntax.tree import ARROWS, Kind, Node, half_unit, unsigned

_GROWTH = 3  # A result may be this many times less precise than the values that it comes from.
_EXACT = (Kind.NUMBER, Kind.NEG, Kind.ADD, Kind.MUL)  # These keep a decimal a decimal.


def rounding_doubt(problem: Problem, line: int, point: Mapping[str, Any]) -> Doubt | None:
    """For a line that is false at a point. If there is no `question`, only a ≈ is missing."""
    with mpmath.workdps(DIGITS):
        values = {name: mpf(str(x.evalf(DIGITS))) for name, x in point.items() if x.is_number}
        return _Refutation(problem, line, Numbers(problem, values=values)).doubt()


class _Refutation:
    def __init__(self, problem: Problem, line: int, here: Numbers):
        self.problem, self.line, self.source = problem, line, Source(problem.written)
        self.here, self.there = here, Numbers(problem, seed=1)
        chains = chains_of(problem.lines)
        self.links = [link for chain in chains for link in links_of(chain)]
        solving = [chain for chain in chains if chain[1:] and chain[1].relation in ARROWS]
        self.given = [link for chain in solving for link in links_of(chain[:1])]
        self.signs = {link: edit for link in self.links if (edit := self._sign(*link))}
        # The lines that a refuted step between equations comes after.
        self.solved = [
            earlier.node
            for chain in solving
            if any(later.number == line for later in chain[1:])
            for earlier in chain
            if earlier.number < line or earlier is chain[0]
        ]

    def doubt(self) -> Doubt | None:
        for place, (before, side) in enumerate(self.links):
            earlier = self.links[:place]
            rounded = [b for a, b in earlier if b.relation == "~=" or (a, b) in self.signs]
            if side.number == self.line and (doubt := self._about(before, side, rounded)):
                return doubt
        return None

    def _about(self, before: Line, side: Line, rounded: list[Line]) -> Doubt | None:
        numeral, edits = unsigned(side.node), list(self.signs.values())
        is_result = numeral.kind == Kind.NUMBER and side.relation in ("=", "~=")
        if is_result and self._is_carried(before, side, rounded):
            exact = Decimal(mpmath.nstr(abs(self.here.of(before.node)), DIGITS))
            right = f"{exact.quantize(Decimal(numeral.text)):f}"
            asked = f"does {numeral} come from rounded values? The left side gives {right}"
            return self._doubt(
                asked, f"Write ≈ {right}", *edits, (*self._span(side, numeral), right)
            )
        if (before, side) in self.signs:
            is_plain = is_result and not any(line.relation == "~=" for line in rounded)
            doubt = self._doubt(
                "" if is_plain else "are these values rounded?", "It is rounded: ≈", *edits
            )
            if is_result:
                return doubt
            if not self._is_fixed(before, side):
                return replace(doubt, only_if_proved=True)
            return replace(doubt, only_if_it_helps=not self._is_near(before, side, set()))
        if self.solved and side.relation != "~=" and self._has_rounded_term(before, side):
            asked = "is a decimal in it rounded? It is read as exact, so write its formula"
            return Doubt(asked, (), Place(self.line), self.line)
        return None

    def _doubt(self, question: str, label: str, *edits: Edit) -> Doubt:
        fix = self.source.edited(label, edits)
        return Doubt(question, (fix,), Place(self.line), self.line, only_if_it_helps=True)

    def _gap(self, before: Line, side: Line, at: Numbers) -> mpf:
        a, b = at.of(before.node), at.of(side.node)
        return mpf(0) if is_same(a, b) else a - b

    def _is_fixed(self, before: Line, side: Line) -> bool:
        return is_same(self._gap(before, side, self.here), self._gap(before, side, self.there))

    def _is_near(self, before: Line, side: Line, exact: set[Node]) -> bool:
        """Whether rounding the decimals that only one side has could make the sides differ so."""
        new = ({*decimals(before.node)} ^ {*decimals(side.node)}) - exact
        play = self.here.play(before.node, new) + self.here.play(side.node, new)
        return bool(play and abs(self._gap(before, side, self.here)) <= play)

    def _sign(self, before: Line, side: Line) -> Edit | None:
        """≈ for an = that is false, and has a new decimal after it."""
        new = [numeral for numeral in decimals(side.node) if numeral not in decimals(before.node)]
        if side.relation != "=" or not new:
            return None
        if self._is_fixed(before, side):
            is_rounded = bool(self._gap(before, side, self.here))
            is_rounded &= unsigned(side.node) == new[0] or self._is_inexact(before.node)
        elif unsigned(side.node) == new[0]:
            is_rounded = side.number == self.line and (before, side) not in self.given
        else:
            is_off = bool(self._gap(before, side, self.here))
            is_rounded = side.number == self.line and is_off and self._is_near(before, side, set())
        start, end = self.source.lines[side.number - 1][0], self._span(side, new[0])[0]
        found = re.compile(r"(?<![<>!~:])(==?)[^=]*$").search(self.source.formulas, start, end)
        return (*found.span(1), "≈") if found and is_rounded else None

    def _span(self, side: Line, numeral: Node) -> tuple[int, int]:
        """Where a numeral of this side stands: at the first place that follows the right sign."""
        start, end = self.source.lines[side.number - 1]
        sign = "=" if side.relation == "=" else r"≈|~=|\\approx|\\simeq"
        digits = re.escape(numeral.text.partition("e")[0])
        pattern = re.compile(rf"(?:{sign})[^=≈]*?(?<![0-9.])({digits})(?![0-9]|\.[0-9])")
        found = pattern.search(self.source.formulas, start, end)
        return found.span(1) if found else (start, start)

    def _is_inexact(self, node: Node) -> bool:
        """Whether its value may have more digits than anyone writes."""
        parts = list(self.problem.expand(node).walk())
        is_long = any(part.kind == Kind.MUL for part in parts) and bool([*decimals(node)][1:])
        return is_long or any(part.kind not in _EXACT for part in parts)

    def _has_rounded_term(self, before: Line, side: Line) -> bool:
        """As in p > 0.905 after ln p > -0.1, and in 0.693z = 3 after z ln 2 = 3."""
        exact = {numeral for node in self.solved for numeral in decimals(node)}
        if side.relation != "=":
            parts = (part for node in self.solved for part in self.problem.expand(node).walk())
            is_inexact = any(part.kind in (Kind.CALL, Kind.POW, Kind.DIV) for part in parts)
            return is_inexact and self._is_near(before, side, exact)
        known = constants(self.problem, self.here, self.there, self.solved).values()
        new = {*decimals(before.node), *decimals(side.node)} - exact
        long = (numeral for numeral in new if len(numeral.text.strip("0.")) > 1)
        return any(rounds(n, x) and not is_exact(n, x) for n in long for x in known)

    def _is_carried(self, before: Line, side: Line, rounded: list[Line]) -> bool:
        """Whether a result is off, but by no more than earlier rounding can explain."""
        numeral, value = unsigned(side.node), self.here.of(before.node)
        earlier = {n for line in rounded for n in decimals(line.node) if float(n.text)} - {numeral}
        if not earlier or rounds(numeral, value) or before.node.kind == Kind.NUMBER:
            return False
        if used := earlier & {*decimals(before.node)}:
            allowed = self.here.play(before.node, used)
        else:
            relative = max(float(half_unit(n)) / float(n.text) for n in earlier)
            allowed = float(sum(map(half_unit, earlier))) + _GROWTH * relative * abs(value)
        return bool(abs(self._gap(before, side, self.here)) <= allowed + float(half_unit(numeral)))
