"""Whether rounding explains a refutation, and how the writer could say so."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Context, Decimal
from typing import Any

import mpmath
from mpmath import mpf

from lossproof.rounding.constants import constants
from lossproof.rounding.numbers import DIGITS, Numbers, decimals, is_exact, is_same, rounds
from lossproof.syntax.errors import Place
from lossproof.syntax.problem import Doubt, Line, Problem, chains_of, links_of
from lossproof.syntax.source import PRECISION, Edit, Source
from lossproof.syntax.tree import ARROWS, Kind, Node, half_unit, unsigned

_GROWTH = 3  # A result may be this many times less precise than the values that it comes from.
_WORST_ERROR = 0.03  # Rounding explains no larger share of a result.
_FLOAT_ERROR = 1e-14  # in a value that was pasted from a program
_EXACT = (Kind.NUMBER, Kind.NEG, Kind.ADD, Kind.MUL)  # These keep a decimal a decimal.


def rounding_doubt(problem: Problem, line: int, point: Mapping[str, Any]) -> Doubt | None:
    """For a line that is false at a point. If there is no `question`, only a ≈ is missing."""
    with mpmath.workdps(DIGITS):
        values = {name: mpf(str(x.evalf(DIGITS))) for name, x in point.items() if x.is_number}
        return _Refutation(problem, line, Numbers(problem, values=values)).doubt()


class _Refutation:
    def __init__(self, problem: Problem, line: int, here: Numbers):
        self.problem, self.line, self.source = problem, line, Source(problem.written)
        # An = in a subscript is no relation, as in a sum from i = 1.
        self.text = re.sub(r"_ *\{[^{}]*\}", lambda m: " " * len(m[0]), self.source.formulas)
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
        rounded: set[Node] = set()
        for before, side in self.links:
            if side.number == self.line and (doubt := self._about(before, side, rounded)):
                return doubt
            if side.relation == "~=" or (before, side) in self.signs:
                rounded |= {*decimals(side.node)} - {*decimals(before.node)}
        return None

    def _about(self, before: Line, side: Line, rounded: set[Node]) -> Doubt | None:
        numeral, edits = unsigned(side.node), list(self.signs.values())
        is_result = numeral.kind == Kind.NUMBER and side.relation in ("=", "~=")
        if is_result and self._is_carried(before, side, rounded - {numeral}):
            exact = Decimal(mpmath.nstr(abs(self.here.of(before.node)), DIGITS))
            right = f"{exact.quantize(Decimal(numeral.text), context=Context(2 * DIGITS)):f}"
            asked = f"does {numeral} come from rounded values? The left side gives {right}"
            if span := self._span(side, numeral):
                return self._doubt(asked, f"Write ≈ {right}", *edits, (*span, right))
            return Doubt(asked, (), Place(self.line), self.line)
        if (before, side) in self.signs:
            is_plain = is_result and not any(
                b.relation == "~=" for _, b in self.links if b.number <= self.line
            )
            is_plain = is_plain and not re.search(PRECISION, self.problem.written.text)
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
        span = self._span(side, new[0]) if is_rounded else None
        found = span and re.compile(r"(?<![<>!~:])(==?)[^=]*\Z").search(self.text, 0, span[0])
        return (*found.span(1), "≈") if found else None

    def _span(self, side: Line, numeral: Node) -> tuple[int, int] | None:
        """Where a numeral of this side stands: at the first place that follows the right sign."""
        start, end = self.source.lines[side.number - 1]
        start = len(self.text[:start].rstrip(" \n\\&").removesuffix("=").removesuffix("≈"))
        sign = "=" if side.relation == "=" else r"≈|~=|\\approx|\\simeq"
        digits = re.escape(numeral.text)
        pattern = re.compile(rf"(?:{sign})[^=≈]*?(?<![0-9.])({digits})(?![0-9]|\.[0-9])")
        found = pattern.search(self.text, start, end)
        return found.span(1) if found else None

    def _is_inexact(self, node: Node) -> bool:
        """Whether its value may have more digits than anyone writes."""
        parts = list(self.problem.expand(node).walk())
        is_long = any(part.kind == Kind.MUL for part in parts) and bool([*decimals(node)][1:])
        return is_long or any(part.kind not in _EXACT for part in parts)

    def _has_rounded_term(self, before: Line, side: Line) -> bool:
        """As in p > 0.905 after ln p > -0.1, and in 0.693z = 3 after z ln 2 = 3."""
        exact = {numeral for node in self.solved for numeral in decimals(node)}
        numeral = unsigned(side.node)
        if (
            side.relation != "="
            and before.node.kind == Kind.NAME
            and numeral in {*decimals(side.node)} - exact
        ):
            bound, half = self.here.of(side.node), mpf(str(half_unit(numeral)))
            points = [
                Numbers(self.problem, values={before.node.text: bound + k * half})
                for k in (-1, 0, 1)
            ]
            links = links_of([Line(1, "", self.solved[-1], "")])
            gaps = ([self._gap(*link, point) for point in points] for link in links)
            return any(low * high <= 0 and middle for low, middle, high in gaps)
        if side.relation != "=" and self._is_near(before, side, exact):
            return True
        known = constants(self.problem, self.here, self.there, self.solved).values()
        new = {*decimals(before.node), *decimals(side.node)} - exact
        long = (numeral for numeral in new if len(numeral.text.strip("0.")) > 1)
        return any(rounds(n, x) and not is_exact(n, x) for n in long for x in known)

    def _from_rounded(self, side: Line, rounded: set[Node]) -> mpf:
        """The value of a side, with the rounded values of earlier lines put in."""
        links = [(a, b.node) for a, b in self.links if unsigned(b.node) in rounded]
        pairs = [(self.here.of(a.node), numeral) for a, numeral in links if a.number < side.number]

        def put_in(part: Node) -> Node:
            return next((n for exact, n in pairs if is_same(exact, self.here.of(part))), part)

        value = self.here.of(side.node.changed(put_in))
        return value if mpmath.isfinite(value) else self.here.of(side.node)

    def _is_carried(self, before: Line, side: Line, rounded: set[Node]) -> bool:
        """Whether a result is off, but by no more than earlier rounding can explain."""
        numeral, value = unsigned(side.node), abs(self.here.of(before.node))
        if rounds(numeral, value) or before.node.kind == Kind.NUMBER or not value < 1e30:
            return False
        allowed = _FLOAT_ERROR * value + abs(abs(self._from_rounded(before, rounded)) - value)
        if used := rounded & {*decimals(before.node)}:
            allowed += self.here.play(before.node, used)
        elif errors := [(float(half_unit(n)), float(n.text)) for n in rounded if float(n.text)]:
            relative = min(_GROWTH * max(error / size for error, size in errors), _WORST_ERROR)
            allowed += sum(error for error, _ in errors) + relative * value
        is_long = len(numeral.text) > DIGITS
        gap = abs(self._gap(before, side, self.here))
        return not is_long and bool(gap <= allowed + float(half_unit(numeral)))
