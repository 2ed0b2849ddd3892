"""A step such as ln 0.9 + ln 0.8 ≈ -0.105 - 0.223, as exact claims.

It holds if each decimal is exact or is a correctly rounded value, and if the two sides are equal
once those values are put back. This module finds the values, and the judge proves both claims.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import mpmath

from lossproof.render import messages
from lossproof.rounding.constants import constants
from lossproof.rounding.numbers import (
    DIGITS,
    Numbers,
    decimals,
    is_exact,
    is_same,
    numerals,
    replaced,
    rounds,
)
from lossproof.syntax.problem import (
    Assumption,
    Line,
    Problem,
    chains_of,
    is_by_hand,
    links_of,
    sides_of,
)
from lossproof.syntax.tree import ARROWS, Kind, Node, signed, unsigned
from lossproof.verdict import Finding

_MOST_TRIES = 600
_SERIES_ERROR = 0.02  # The first terms of a series may be this close, and are no slip.
_CARRIED_ERROR = 0.005  # Values that were rounded in earlier lines may explain this much.
_WORST_ERROR = 0.1  # With fewer digits than this, the calculation says little.


class _Unchecked(Exception):
    """Its arguments are the line and the message."""


def exact_claims(chain: Problem, text: tuple[Line, ...]) -> list[Problem] | Finding:
    """The chains to prove in place of this one. Values may also come from the rest of `text`."""
    premise = chain.lines[0] if chain.lines[1:] and chain.lines[1].relation in ARROWS else None
    case = chain.assumptions
    try:
        if premise and any(is_by_hand(side) for _, side in links_of([premise])):
            raise _Unchecked(premise.number, messages.rounded_given(premise.number))
        case += (Assumption(premise.node, ()),) if premise else ()
        with mpmath.workdps(DIGITS):
            values = _Values(replace(chain, assumptions=case), text)
            if not premise:
                cut = values.cut(sides) if (sides := sides_of(chain.lines)) else [chain.lines]
                return [replace(chain, lines=lines) for lines in cut]
            main, extra = [premise], list[tuple[Line, ...]]()
            for line in chain.lines[1:]:
                first, *rest = values.cut(sides) if (sides := sides_of([line])) else [()]
                main.append(_statement(line, first) if first else line)
                extra += ((premise, _statement(replace(line, relation="=>"), c)) for c in rest)
            return [replace(chain, lines=lines) for lines in (tuple(main), *extra)]
    except _Unchecked as unchecked:
        return Finding("undecided", *unchecked.args)


def _restart(side: Line) -> list[Line]:
    """A chain that starts with side = side, so that the side is checked to be defined."""
    return [replace(side, relation=""), replace(side, relation="=")]


def _statement(line: Line, sides: tuple[Line, ...]) -> Line:
    relations = " ".join(side.relation for side in sides[1:])
    node = Node(Kind.COMPARE, relations, tuple(side.node for side in sides))
    return replace(line, node=node, if_false=sides[-1].if_false)


class _Values:
    """Finds the values that the decimals of a chain stand for."""

    def __init__(self, chain: Problem, text: tuple[Line, ...]):
        self.chain, self.text = chain, text
        self.here, self.there = Numbers(chain), Numbers(chain, seed=1)

    def cut(self, sides: list[Line]) -> list[tuple[Line, ...]]:
        """Each ≈ ends a chain of exact values, and its right side starts the next."""
        chains: list[list[Line]] = [[replace(sides[0], relation="")]]
        more: list[list[Line]] = []
        start: Line | None = None  # the exact value, once it has been rounded
        for count, (before, side) in enumerate(itertools.pairwise(sides), 1):
            exact = [replace(start, relation=""), side] if start else []
            if is_by_hand(side):
                values = self._put_back(sides[:count], side)
                chains[-1].append(replace(side, relation="=", node=replaced(side.node, values)))
                more += self._roundings(side, values)
                chains.append(_restart(side))
            elif (
                exact
                and side.relation == "~="
                and self._rounds(side, exact[0])
                and not self._rounds(side, before)
            ):
                chains += exact, _restart(side)
            elif (
                exact
                and side.relation in ("<", ">")
                and is_same(*map(self.here.of, (before.node, side.node)))
            ):
                chains.append(_restart(side))  # Only the exact value can settle a tie.
            else:
                chains[-1].append(side)
            if before.relation == side.relation == "~=" and not any(
                map(is_by_hand, (before, side))
            ):
                more.append([replace(sides[count - 2], relation=""), side])  # rounded twice
            if side.relation == "~=":
                start = start or before
            elif side.relation != "=":  # A comparison is also about the exact value.
                more, start = [*more, *filter(None, [exact])], None
        return [tuple(chain) for chain in (chains[0], *more, *chains[1:])]

    def _rounds(self, result: Line, side: Line) -> bool:
        value = self.here.of(side.node)
        return rounds(unsigned(result.node), value) and value * self.here.of(result.node) >= 0

    def _roundings(self, side: Line, values: dict[int, Node]) -> Iterator[list[Line]]:
        """That each numeral is rounded correctly, unless an earlier line has worked it out."""
        written, results = numerals(side.node), self._results(side)
        for place, value in values.items():
            numeral = written[place]
            if results.get(numeral) != value:
                slip = messages.misrounded(side.number, numeral, value, float(self.here.of(value)))
                claim = Line(side.number, "~=", numeral, "", if_false=slip)
                yield [Line(side.number, "", value, ""), claim]

    def _results(self, side: Line) -> dict[Node, Node]:
        """The last numeral of each earlier calculation, with the exact value that it stands for."""
        results = {}
        for chain in chains_of(line for line in self.text if line.number < side.number):
            has_arrows = chain[1:] and chain[1].relation in ARROWS
            for lines in [[line] for line in chain[1:]] if has_arrows else [chain]:
                sides = sides_of(lines)
                start = next(
                    (a.node for a, b in itertools.pairwise(sides) if b.relation == "~="), None
                )
                is_equal = all(other.relation in ("=", "~=") for other in sides[1:])
                if start and is_equal and is_same(x := self.here.of(start), self.there.of(start)):
                    results[unsigned(sides[-1].node)] = signed("+" if x > 0 else "-", start)
        return results

    def _put_back(self, sides: list[Line], side: Line) -> dict[int, Node]:
        """The exact value for each rounded numeral, by its place. A slip may have none."""
        before, lines = sides[-1], [line for line in self.text if line.number < side.number]
        roots = [line.node for line in reversed(lines + sides)]
        roots += (assumption.node for assumption in self.chain.assumptions)
        known, results = constants(self.chain, self.here, self.there, roots), self._results(side)
        written, old = numerals(side.node), self.chain.expand(before.node)
        new = {*decimals(side.node)} - {*decimals(old)}
        choices = []
        for numeral in written:
            near = [v for v, x in known.items() if rounds(numeral, x) and not is_exact(numeral, x)]
            near = near if len(numeral.text) > 1 else []
            near += [results[numeral]] if numeral in results else []
            choices.append([*near, numeral] if numeral in new else [numeral, *near])
        a, b = self.here.of(before.node), self.here.of(side.node)
        exact = self._first_identity(before, side, itertools.product(*choices))
        if exact and abs(a - b) > _WORST_ERROR * (abs(a) or _WORST_ERROR):
            raise _Unchecked(side.number, messages.too_few_digits(side.number))
        # If nothing was rounded, wrong values of a function may have cancelled each other.
        is_looked_up = any(part.kind == Kind.CALL for part in old.walk())
        is_known = all(any(is_exact(numeral, x) for x in known.values()) for numeral in new)
        if exact or (exact is not None and (is_known or not is_looked_up)):
            return exact
        likely = [choice[0] for choice in choices]
        miscopied = (
            [*likely[:place], value, *likely[place + 1 :]]
            for place, numeral in enumerate(written)
            for value in (known if numeral in new and likely[place] == numeral else ())
            if unsigned(value).kind != Kind.NUMBER
        )
        if exact := self._first_identity(before, side, miscopied):
            has_rounded = any(
                side.relation == "~=" for c in chains_of(lines) for _, side in links_of(c)
            )
            if has_rounded and abs(a - b) < _CARRIED_ERROR * abs(a):
                raise _Unchecked(side.number, messages.carried_rounding(side.number))
            return exact
        is_fixed = is_same(a - b, self.there.of(before.node) - self.there.of(side.node))
        if is_fixed and abs(a - b) > self.here.play(side.node, new) + _SERIES_ERROR * abs(a):
            return {}
        raise _Unchecked(side.number, messages.unknown_rounding(side.number))

    def _first_identity(
        self, before: Line, side: Line, tries: Iterable[Sequence[Node]]
    ) -> dict[int, Node] | None:
        """The first values for the numerals of a side that make it equal to the one before."""
        written, points = numerals(side.node), (self.here, self.there)
        for chosen in itertools.islice(tries, _MOST_TRIES):
            exact = {k: value for k, value in enumerate(chosen) if value != written[k]}
            if all(is_same(at.of(before.node), at.of(replaced(side.node, exact))) for at in points):
                return exact
        return None
