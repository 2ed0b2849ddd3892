"""The one table of what each name is, taken from all lines and `where` before a tree is built."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from lossproof.syntax.formulas import Rows
from lossproof.syntax.names import BUILT_IN, GREEK, USUAL_INDICES
from lossproof.syntax.source import Source
from lossproof.syntax.superscripts import lower_indices
from lossproof.syntax.surface import (
    Group,
    Item,
    Items,
    Name,
    Number,
    Sign,
    at,
    bound_by,
    has,
    is_group,
    letter_of,
    lone_name,
    name_of,
    runs,
    sign_of,
    spelling,
    split,
    walk,
)
from lossproof.syntax.tree import RANGES
from lossproof.syntax.uses import Use, is_applied, is_number, uses


def is_count(items: Items) -> bool:
    """Whether it could be a whole number: letters and whole numbers, with +, - and *."""
    parts = [part for run in runs(items) for part in run]
    return bool(items) and all(
        sign_of(part) in ("+", "-", "*", ",")
        or (isinstance(part, Number) and part.digits.isdigit())
        or (isinstance(part, Name) and part.text not in BUILT_IN)
        or is_group(part, "[", "")
        for part in parts
    )


class Roles:
    """A name is known here by its label: its letter, with the subscripts that are no indices.

    Attributes:
        indices: The letters that a sum runs over, and where anything is indexed, i, j and k.
        families: The names that take an index.
        numbers: The names that somewhere stand with no bracket after them.
        functions: The names that are defined with arguments, or that `where` applies.
        subjects: The names that stand alone before ``=`` or ``:=`` in `where` or in a line.
        defined: Those of the last two kinds that `where` defines.
        differentiated: The functions that carry a prime, or stand in dE/dw.
        restricted: The letters that stand in `where`.
        arrays, random, constants, sets: As declared.
    """

    def __init__(self, rows: Rows, source: Source):
        self.source = source
        everywhere = [use for root in rows.roots() for use in uses(root)]
        self.summed = {index for use in everywhere for index in bound_by(use.name, use.after())}
        lower_indices(rows, everywhere, self.summed, source)
        roots = rows.roots()
        everywhere = [use for root in roots for use in uses(root)]
        self.arrays: dict[str, int] = {}
        self.random: set[str] = set()
        self.constants: set[str] = set()
        self.smooth: set[str] = set()
        self.sets = {name for use in everywhere for name in _set_under(use.name)}
        self._find_indices(roots, everywhere)
        for item in rows.conditions:
            self._declare(item)
        self._find_families(roots, everywhere)
        self._find_numbers(rows, everywhere)
        self._find_functions(rows, everywhere)

    def _find_indices(self, roots: list[Items], everywhere: list[Use]) -> None:
        names = {use.name.text for use in everywhere}
        scripts = [run for use in everywhere for run in use.name.subscripts]
        is_indexed = (
            bool(names & {*RANGES, "delta", *USUAL_INDICES})
            or any(is_group(at(run, 0), "[") for run in scripts)
            or any(is_group(use.after(), "[") and use.name.text != "E" for use in everywhere)
            or any(has(root, "forall") or (has(root, "in") and has(root, "^")) for root in roots)
            or bool(self.source.written.symbols & USUAL_INDICES)
        )
        self.indices = self.summed | (USUAL_INDICES if is_indexed else set())
        self.letters = names

    def _declare(self, item: Items) -> None:
        first, bracket = item[0], at(item, 1)
        if not isinstance(first, Name):
            return
        if first.text in ("smooth", "constant") and isinstance(bracket, Group):
            named = {self._stem(part, True) for part in bracket.items if isinstance(part, Name)}
            (self.smooth if first.text == "smooth" else self.constants).update(named)
        elif has(item, "~"):
            self.random.add(self._stem(first, True))
        elif item[-4:-3] == (Sign("in"),) and name_of(item[-3]) == "R":
            is_matrix = any(sign_of(part) in (",", "*") for part in walk(item[-1:]))
            self.arrays[self._stem(first, True)] = 2 if is_matrix else 1

    def _stem(self, name: Name, is_declared: bool = False) -> str:
        """The letter with the subscripts that can never be indices."""
        fixed = [
            run
            for run in name.subscripts
            if not self._as_indices(run) or (is_declared and not self._has_index(run))
        ]
        return "_".join([name.text, *map(spelling, fixed)])

    def _as_indices(self, script: Items) -> list[Items]:
        """The indices that a subscript would be, or none if it can only be a label."""
        if len(script) == 1 and isinstance(script[0], Group) and script[0].opening == "[":
            return split(script[0].items, ",")
        if not is_count(script) or not any(isinstance(item, Name | Number) for item in script):
            return []
        found: list[Items] = []
        for part in split(script, ","):
            found += (
                [part] if has(part, "+", "-", "*") else [(item,) for item in self._letters(part)]
            )
        names = [item for part in found for item in part if isinstance(item, Name)]
        are_letters = all(
            letter_of(name) in self.indices or (len(name.text) == 1 and name.font != "cal")
            for name in names
        )
        return found if are_letters else []

    def _letters(self, part: Items) -> Iterator[Item]:
        """The items of a subscript, with ij as two."""
        for item in part:
            word = name_of(item)
            known = self.indices | (set("ijklmnty") if len(word) == 2 else set())
            if re.fullmatch("[a-z]{2}", word) and word not in GREEK and self.summed & {*word}:
                known |= {*word}
            pieces = re.findall(r"\D|\d+", word)
            fits = all(piece in known or piece.isdigit() for piece in pieces)
            if isinstance(item, Name) and fits and self.indices.intersection(pieces):
                *front, last = (Number(p) if p.isdigit() else Name(p) for p in pieces)
                yield from front
                yield replace(item, text=last.text) if isinstance(last, Name) else last
            else:
                yield item

    def _has_index(self, script: Items) -> bool:
        parts = self._as_indices(script)
        letters = {
            letter_of(item) for part in parts for item in walk(part) if isinstance(item, Name)
        }
        counted = any(has(part, "+", "-") for part in parts) and bool(letters)
        return is_group(at(script, 0), "[") or counted or bool(letters & self.indices)

    def _find_families(self, roots: list[Items], everywhere: list[Use]) -> None:
        self.own_names: set[Name] = set()  # theta_g, if it is defined beside the family theta
        for root in roots:
            head = root[0]
            if isinstance(head, Name) and head.subscripts and sign_of(at(root, 1)) in ("=", ":="):
                last = lone_name(head.subscripts[-1])
                below = [run for use in uses(root[2:]) for run in use.name.subscripts]
                is_one = (
                    sum(name_of(other[0]) == head.text for other in roots if has(other, "=", ":="))
                    == 1
                )
                is_letter = (
                    last and re.fullmatch("[a-z]", last.text) and last.text not in self.letters
                )
                if last and is_one and is_letter and any(last in run for run in below):
                    self.indices.add(last.text)
                elif sign_of(root[1]) == ":=" and not any(map(self._has_index, head.subscripts)):
                    self.own_names.add(head)
        self.bracketed = {
            "_".join([use.name.text, *map(spelling, use.name.subscripts)])
            for use in everywhere
            if is_group(use.after(), "[") and is_count((use.run[use.place + 1],))
        }
        scripted = [item for root in roots for item in walk(root) if isinstance(item, Name)]
        self.families = {*self.arrays, *self.bracketed} | {
            self._stem(name)
            for name in scripted
            if name.text not in BUILT_IN and any(map(self._has_index, name.subscripts))
        }
        if self.arrays:
            self.families |= {name_of(root[0]) for root in roots if sign_of(at(root, 1)) == ":="}

    def parts(self, name: Name) -> tuple[str, list[Items]]:
        """The label of a name, and its indices."""
        if not name.subscripts:
            return name.text, []
        label, indices, stem = name.text, list[Items](), self._stem(name)
        if self._stem(name, True) in self.arrays:
            stem = self._stem(name, True)
        is_family = stem in self.families and name not in self.own_names
        for script in name.subscripts:
            if self._has_index(script) or (is_family and self._picks(stem, script)):
                indices += self._as_indices(script)
            else:
                label += "_" + spelling(script)
        match indices:
            case [(Number(digits),)] if len(digits) == 2 == self.arrays.get(label):
                indices = [(Number(digit),) for digit in digits]
        return label, indices

    def _picks(self, family: str, script: Items) -> bool:
        """Whether a subscript without an index, such as 1 or n, picks a member of the family."""
        if not self._as_indices(script) or f"_{spelling(script)}" in family:
            return False
        if script == (Number("0"),):
            return family not in self.arrays and family not in self.bracketed
        letter = name_of(script[0])
        return not letter.isupper() or letter in self.letters

    def label(self, name: Name) -> str:
        return self.parts(name)[0]

    def family_name(self, label: str) -> str:
        """A family's name in the tree: n_ for n_k beside the number n. The _ is not printed."""
        whole = label in self.arrays or label in self.bracketed or label in self.wholes
        clashes = (
            label == "e" or label + "_" in self.bracketed or (label in self.bare and not whole)
        )
        return label + "_" if clashes else label

    def _find_numbers(self, rows: Rows, everywhere: list[Use]) -> None:
        written = self.source.written
        counted = [use for use in everywhere if is_number(use)]
        self.numbers = {self.label(use.name) for use in counted} | written.symbols
        self.numbers -= self.smooth
        in_lines = [use for formula in rows.formulas for use in uses(formula.items)]
        # What `where` says of y alone may be meant of each y_i, so that is no second name.
        beside = [
            use
            for item in rows.conditions
            if any(self.parts(use.name)[1] for use in uses(item))
            for use in uses(item)
        ]
        self.bare = {
            self.label(use.name)
            for use in in_lines + beside
            if is_number(use) and not self.parts(use.name)[1] and not is_group(use.after(), "[")
        }
        self.bare |= {name[:-1] for name in written.symbols if name.endswith("_")}

    def _find_functions(self, rows: Rows, everywhere: list[Use]) -> None:
        self.subjects: set[str] = set()
        self.defined = self.source.written.functions - BUILT_IN
        self.functions = self.smooth | (self.source.written.functions - BUILT_IN)
        for root in rows.roots():
            head = next(uses(root), None)
            if not head or head.run is not root or head.place:
                continue
            # A line may go on with = in the next row.
            follows = sign_of(head.after(2 if is_group(head.after(), "(", "[") else 1) or root[0])
            ends = len(root) == (2 if head.arguments() else 1)
            if follows == ":=" or (
                (follows == "=" or ends) and all(map(lone_name, head.arguments()))
            ):
                (self.functions if head.arguments() else self.subjects).add(self.label(head.name))
                if follows == ":=" or (root in rows.conditions and head.arguments()):
                    self.defined |= {self.label(head.name)}
        self.letters_of: dict[str, set[str]] = {}  # L = -log p gives L the letters p and log
        for items in (formula.items for formula in rows.formulas):
            name = name_of(items[0]) if sign_of(at(items, 1)) == "=" else ""
            if (
                name
                and min(u.name.start for u in everywhere if u.name.text == name) == items[0].start
            ):
                self.letters_of[name] = {*map(name_of, walk(items[1:]))} - {name}
        self.wholes = self.subjects & self.families if self.arrays else set()
        self.differentiated = {
            use.name.text for use in everywhere if use.name.primes or sign_of(use.after(-1)) == "∂"
        } & self.functions
        self.restricted = {use.name.text for item in rows.conditions for use in uses(item)}
        self.applied = {self.label(use.name) for use in everywhere if use.arguments()}
        self.assumed = {
            self.label(use.name)
            for item in rows.conditions
            for use in uses(item)
            if is_applied(use) and not has(item, ":=")
        } - self.numbers
        # f(x) is no product, unless f is a number elsewhere.
        self.functions |= {self.label(u.name) for u in everywhere if is_applied(u)} - self.numbers


def _set_under(name: Name) -> Iterator[str]:
    match name.subscripts:
        case ((*_, sign, Name() as space),) if name.text in RANGES and sign_of(sign) == "in":
            yield "_".join([space.text, *map(spelling, space.subscripts)])
