"""Runs of letters: which are one name, which are a product, and which write a derivative."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from lossproof.syntax.errors import NotationError
from lossproof.syntax.formulas import Rows
from lossproof.syntax.names import BUILT_IN, FUNCTION_WORDS, GREEK, KEYWORDS, PIECE, spelled
from lossproof.syntax.problem import Doubt
from lossproof.syntax.source import Source, assuming
from lossproof.syntax.surface import (
    RELATIONS,
    Fraction,
    Group,
    Item,
    Items,
    Name,
    Number,
    Sign,
    at,
    bound_by,
    is_group,
    name_of,
    runs,
    sign_of,
    split,
    walk,
)

_PARTIAL = Sign("∂")


def separate_words(rows: Rows, source: Source) -> None:
    """Afterwards each `Name` is one name, and each derivative a fraction of two ∂."""
    words = _Words(rows, source)
    rows.rewrite(words.with_derivatives)
    words.survey(rows)
    words.check_indices()
    _check_fonts(rows, source)
    rows.rewrite(words.with_products)


def _check_fonts(rows: Rows, source: Source) -> None:
    """A font is no part of a name, so two names must not differ in their font alone."""
    fonts: dict[Name, str] = {}
    for run in (run for formula in rows.formulas for run in runs(formula.items) if run[1:]):
        for name in (item for item in run if isinstance(item, Name) and not item.subscripts):
            font = name.font if name.font in ("cal", "bold", "variant") else ""
            if fonts.setdefault(replace(name, font=""), font) != font:
                ends = (item.end for root in rows.roots() for item in walk(root) if item == name)
                fix = source.edited(f"Call this one {name.text}_0", ((e, e, "_0 ") for e in ends))
                raise source.error(name.start, f"{name.text} stands in two fonts; rename one", fix)


class _Words:
    def __init__(self, rows: Rows, source: Source):
        self.source, written = source, source.written
        self.declared = {*BUILT_IN, *KEYWORDS, *written.symbols, *written.functions}
        self.bounded: set[str] = set()  # xy, given xy > 0
        for item in rows.conditions:
            if sign_of(at(item, 1)) in (":=", "in", "~", "|"):
                self.declared.add(name_of(item[0]))
            elif name_of(item[0]) in ("smooth", "constant") or sign_of(at(item, 2)) == ":=":
                self.declared |= {name_of(part) for run in runs(item[:2]) for part in run}
            self.bounded |= {name_of(side[0]) for side in split(item, *RELATIONS) if len(side) == 1}
        for items in (formula.items for formula in rows.formulas):
            head = name_of(items[0])
            is_differentiated = re.search(rf"(\bd|partial|∂) *{re.escape(head)}\b", source.formulas)
            if sign_of(at(items, 1)) in ("=", ":=") and (head[2:] or is_differentiated):
                (self.declared if is_differentiated else self.bounded).add(head)
        self.known = self.declared | GREEK
        self.names: list[Name] = []
        self.counts: Counter[str] = Counter()
        self.alone: set[str] = set()
        self.variables: set[str] = set()
        self.summed: set[str] = set()
        self.has_d = False  # as a number, unlike that of d(x^2)

    def survey(self, rows: Rows) -> None:
        everywhere = [run for root in rows.roots() for run in runs(root)]
        self.names = [item for run in everywhere for item in run if isinstance(item, Name)]
        self.known |= {name.text for name in self.names if name.font == "upright"}
        self.counts.update(name.text for name in self.names)
        self.alone = {*self.counts, *self.source.written.symbols}
        for run in everywhere:
            self.has_d |= any(
                name_of(i) == "d" and not is_group(at(run, k + 1), "(") for k, i in enumerate(run)
            )
            for item, following in itertools.pairwise(run):
                self.summed.update(bound_by(item, following) if isinstance(item, Name) else ())
                if name_of(item) == "diff" and isinstance(following, Group):
                    self.variables.add(name_of(at(split(following.items, ",")[-1], 0)))
                elif item == _PARTIAL:
                    self.variables.add(name_of(following))

    def check_indices(self) -> None:
        """Under a sum over i, yi is hardly a name of its own. Nor is xi, if nothing else has i."""
        if re.search(r"[\\$]", self.source.formulas):
            return
        has_index = any(name.subscripts and name.text not in BUILT_IN for name in self.names)
        has_index = has_index or "[" in self.source.formulas + self.source.written.where
        members = [
            name
            for name in self.names
            if len(name.text) == 2 and name.text[1] in self.summed and name.end - name.start == 2
            if name.text not in self.declared and not (name.text in GREEK and has_index)
            if self.source.typed(name.start, name.end) == name.text
        ]
        if members:
            word, edits = members[0].text, [(m.start + 1, m.start + 1, "_") for m in members]
            raise self.source.question(
                members[0].start,
                f"is {word} one name, or does it have the index {word[1]}?",
                self.source.edited(f"It has an index: {word[0]}_{word[1]}", edits),
                assuming(self.source.written, f"{word} is one name", f"{word} in R"),
            )

    def _differential(self, item: Item | None) -> Items:
        """What dx, d or ∂ is as part of a derivative: ∂, and the name after it."""
        if item == _PARTIAL:
            return (item,)
        if not isinstance(item, Name) or item.text[0] != "d" or item.text in self.known - {"d"}:
            return ()
        sign, rest = replace(_PARTIAL, start=item.start, end=item.start + 1), item.text[1:]
        if not rest:
            return () if item.subscripts else (sign,)
        if re.fullmatch(r"[A-Za-z]\d*", rest) or spelled(rest) in self.known | self.bounded:
            return sign, replace(item, text=spelled(rest), start=item.start + 1)
        return ()

    def _derivative(self, top: Items, bottom: Items) -> tuple[Items, Items] | None:
        """Both parts with ∂ for d, if they are those of a derivative."""
        above = self._differential(at(top, 0))
        if not above or not self._differential(at(bottom, 0)):
            return None
        below = tuple(part for item in bottom for part in self._differential(item) or (item,))
        return (above + top[1:], below) if name_of(at(below, 1)) else None

    def with_derivatives(self, run: Items) -> Items:
        found: list[Item] = []
        rest = list(run)
        while rest:
            item = rest.pop(0)
            if isinstance(item, Fraction) and (parts := self._derivative(item.top, item.bottom)):
                item = replace(item, top=parts[0], bottom=parts[1])
            elif sign_of(item) == "/":
                item = self._slashed(found, rest) or item
            elif isinstance(item, Group) and _is_operator(item.items):
                item = replace(item.items[0], start=item.start, end=item.end)  # (d/dx) x^2
            found.append(item)
        return tuple(found)

    def _slashed(self, before: list[Item], after: list[Item]) -> Fraction | None:
        """The derivative around a slash, if there is one. Its items are taken from both lists."""
        shape = "".join(map(self._shape, before[-6:]))
        top = re.search(r"(d(\^[1g])?[nD]?|D)[g\[]?$", shape)
        bottom = re.match(r"((dn|D)\[?(\^[1g])?)+|g", "".join(map(self._shape, after[:8])))
        if not top or not bottom:
            return None
        if bottom[0] != "g" and len(top[0]) == 1 and shape[-1] == "d":
            bottom = re.match(r"(dn|D)\[?(\^[1g])?", bottom[0]) or bottom
        above, below = tuple(before[-len(top[0]) :]), tuple(after[: len(bottom[0])])
        inside = below[0].items if isinstance(below[0], Group) else below
        if not (parts := self._derivative(above, inside)):
            return None
        del before[-len(above) :], after[: len(below)]
        return Fraction(*parts, start=above[0].start, end=below[-1].end)

    def _shape(self, item: Item) -> str:
        """One character for an item, so that a pattern can describe a derivative."""
        if differential := self._differential(item):
            return "d" if len(differential) == 1 else "D"
        if isinstance(item, Group):
            is_index = item.opening == "[" and all(len(p) == 1 for p in split(item.items, ","))
            return "[" if is_index else "g"
        return {Name: "n", Number: "1"}.get(type(item)) or ("^" if sign_of(item) == "^" else " ")

    def with_products(self, run: Items) -> Items:
        found: list[Item] = []
        for place, item in enumerate(run):
            following = at(run, place + 1)
            if name_of(item) == "Delta" and isinstance(following, Name):
                raise self.source.error(item.start, "give a change such as Δx a name: Delta_x")
            if isinstance(item, Name) and self._is_product(item, at(run, place - 1), following):
                found += _pieces(item)
            else:
                if not (is_group(following, "(") or (not place and sign_of(following) == "=")):
                    self._doubt_word(item)
                found.append(item)
        return tuple(found)

    def _doubt_word(self, item: Item) -> None:
        """A word that occurs only once may be a remark, as in "… - square" and "… = RHS"."""
        source, word = self.source, name_of(item)
        if not (word[2:] and word.isalpha()) or self.counts[word] > 1:
            return
        if word in self.declared | GREEK or source.formulas.endswith("^{", 0, item.start):
            return
        start, line = len(source.formulas[: item.start].rstrip("-–= ([")), source.line(item.start)
        is_last = not source.formulas[item.end : source.lines[line - 1][1]].strip(" .$)]")
        fixes = [source.edited("It is a remark", [(start, start, " # ")])] * is_last
        question = f'what does "{word}" stand for? It is read as a name for any number'
        source.doubts.append(Doubt(question, tuple(fixes), source.place(item.start), line))

    def _is_product(self, word: Name, before: Item | None, after: Item | None) -> bool:
        pieces = PIECE.findall(word.text)
        if len(pieces) < 2 or word.text in self.known:
            return False
        letters = [p for p in pieces if p not in FUNCTION_WORDS and not p.isdigit()]
        alone = [p for p in letters if p in self.alone or (p == "e" and sign_of(after) == "^")]
        if len(pieces) == 2 and pieces[0] == "d" and word.text not in self.bounded:
            self._refuse_differential(word, pieces[1])
        if re.search(r"[\\$]", self.source.formulas):  # in LaTeX, letters side by side multiply
            called = is_group(after, "(") and word.text.isupper()
            is_declared = word.text in self.bounded and (len(pieces) > 2 or word.text.isupper())
            is_word = is_declared and len(pieces) > 2 and len(alone) < len(letters)
            return not is_word and (bool(alone) or not (called or is_declared))
        calls = pieces[-1] in FUNCTION_WORDS and is_group(after, "(") and len(letters) < 3
        if len(alone) == len(letters) or calls or (sign_of(before) == "^" and pieces[0] == "T"):
            self.source.conventions.append(f"{word.text} is read as {' '.join(pieces)}.")
            return True
        if word.text not in self.bounded and self._is_open(word, letters, alone):
            raise self._question(word, pieces)
        return False

    def _refuse_differential(self, word: Name, letter: str) -> None:
        if letter in self.alone and not self.has_d:
            problem = f"a differential such as {word.text} is read only in a derivative: dy/dx"
            fix = assuming(self.source.written, f"{word.text} is one name", f"{word.text} in R")
            raise self.source.error(word.start, problem, fix)

    def _is_open(self, word: Name, letters: list[str], alone: list[str]) -> bool:
        """Whether a word is short enough, and near enough to the other names, to be a product."""
        if len(letters) > 2:
            return len(letters) == 3 and (len(alone) == 2 or bool(self.variables & {*letters}))
        anagrams = {name for name in self.counts if sorted(name) == sorted(word.text)}
        has_function = len(letters) < len(PIECE.findall(word.text))
        return bool(alone) or len(anagrams) > 1 or (has_function and len(letters) == 1)

    def _question(self, word: Name, pieces: list[str]) -> NotationError:
        source, text, product = self.source, word.text, " ".join(pieces)
        starts = (name.start for name in self.names if name.text == text)
        edits = [(start, start + len(text), product) for start in starts]
        question = source.question(
            word.start,
            f"is {text} one name, or the product {'*'.join(pieces)}?",
            source.edited(f"The product {product}", edits),
            assuming(source.written, f"{text} is one name", f"{text} in R"),
        )
        question.is_exhaustive = True
        return question


def _is_operator(items: Items) -> bool:
    """Whether it is d/dx or d^2/dx^2, with nothing to differentiate."""
    match items:
        case (Fraction((Sign("∂"),) | (Sign("∂"), Sign("^"), _)),):
            return True
    return False


def _pieces(word: Name) -> Iterator[Item]:
    """The subscripts and primes go to the last piece."""
    for piece in PIECE.finditer(word.text):
        start, end = (min(word.start + offset, word.end) for offset in piece.span())
        if piece[0].isdigit():
            yield Number(piece[0], start=start, end=end)
        elif piece.end() < len(word.text):
            yield Name(spelled(piece[0]), font=word.font, start=start, end=end)
        else:
            yield replace(word, text=spelled(piece[0]), start=start)
