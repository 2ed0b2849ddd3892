"""Finds the English phrases among the formulas, as in "Dividing by 2, x = 3, so the root is real".

A phrase has at least one word, and takes in the names and numbers that it mentions. It never takes
in a relation, except between brackets. `remarks` decides what each phrase does.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from lossproof.syntax.formulas import STATES, WORDED_SIGNS, trimmed
from lossproof.syntax.names import BUILT_IN, FUNCTION_WORDS, GREEK, KEYWORDS, PIECE
from lossproof.syntax.source import Source
from lossproof.syntax.surface import (
    RELATIONS,
    Group,
    Items,
    Name,
    Number,
    Prose,
    at,
    is_group,
    name_of,
    runs,
    sign_of,
    walk,
    word_of,
)
from lossproof.syntax.tree import ARROWS
from lossproof.syntax.vocabulary import COMMON, is_known

_BINDING = (*STATES, "+", "*", "/", "^", "±", "∂")
_COPULAS = ("is", "are")
_HYPHEN = re.compile("(?<=[A-Za-z]{2})-(?!log|exp|sig)[a-z]{3}")
_TAKE_AN_ARGUMENT = {*BUILT_IN, *KEYWORDS, "P", "E", "H"}

# A row is matched as one character per item: w for a word, k for a linking word or an arrow,
# r for a relation, o for an operator, g for a gap, punctuation as it is, and x for the rest.
_PUNCTUATION = {"gap": "g", ";": ",", ",": ",", ":": ":", ".": "."}
_OPENS = re.compile(r"^([^r]*w)(?:[xok]*:|[^r]*?k(?=[^rk]*r)|[xo]*[,.]|)")
_FOLLOWS = re.compile(
    r"(?:[,.]x|o)?(?:k[kx,]*)?w(?:[xk,:.g]*w)*(?:(?:x(?:[k,]x)*)?(?=[,.g]*$)|x?[,:.])?"
)


class Phrases:
    def __init__(self, text: Items, where: Items, source: Source):
        self.source, written = source, source.written
        self.names = {*BUILT_IN, *GREEK, *KEYWORDS, *written.symbols, *written.functions}
        self.names |= {name_of(item) for item in walk(where)}
        self.letters = {name_of(item) for item in walk((*text, *where))} | written.symbols
        for run in runs(text):
            self.names |= {name_of(item) for k, item in enumerate(run) if _is_bound(run, k)}
        # A text with no relation is a single value, such as "2 loss", so its words are names.
        self.has_words = any(sign_of(item) in (*STATES, *ARROWS) for item in text)
        self.has_formula = False  # in the rows so far

    def joined(self, row: Items, is_continued: bool) -> Items:
        """The row with each phrase as one item. It `is_continued` if the next starts with =."""
        shape = "".join(self._shape(row, place) for place in range(len(row)))
        joined = list(row)
        for start, end in reversed(list(self._spans(shape, row, is_continued))):
            joined[start:end] = [self._phrase(row[start:end])]
        self.has_formula |= "r" in shape
        return tuple(joined)

    def _spans(self, shape: str, row: Items, is_continued: bool) -> Iterator[tuple[int, int]]:
        end = 0
        is_value = is_continued and re.match("[xo]*o[xo]*g?k?w|[xo]+g?w[.g]*$", shape)
        if not is_value and not re.match("g?o", shape) and (opening := _OPENS.match(shape)):
            end, word = len(opening[0].rstrip("k")), name_of(row[opening.end(1) - 1])
            # The sign is part of the formula in "Suppose that a, b > 0" and in "The odds are 3:1".
            is_ratio = shape[end - 2 : end] == "x:" and word in (*_COPULAS, "odds", "ratio")
            is_ratio &= isinstance(at(row, end), Number | Group)
            if (word == "that" and shape[end - 2 : end] == "x,") or is_ratio:
                end = opening.end(1)
            leads_to_value = shape[end - 1] == ":" or (word in _COPULAS and not self.has_formula)
            if "r" not in shape and not (is_continued and leads_to_value):
                end = len(shape)
            yield 0, end
        for found in _FOLLOWS.finditer(shape, end):
            is_listed = found[0][0] in ",." and any(sign_of(item) == "..." for item in row)
            start, last = found.start(), shape.rindex("w", 0, found.end())
            is_reason = self._phrase(row[last : last + 1]).text in ("since", "because", "as")
            is_reason &= "r" in shape[last:]  # since a, b > 0
            yield start + (shape[start] in ",.") + is_listed, last + 1 if is_reason else found.end()

    def _phrase(self, items: Items) -> Prose:
        if len(items) == 1 and isinstance(items[0], Prose):
            return items[0]
        start, end = items[0].start, items[-1].end
        return Prose(self.source.words(start, end), start=start, end=end)

    def _shape(self, row: Items, place: int) -> str:
        item, sign, after = row[place], sign_of(row[place]), at(row, place + 1)
        is_heading = not place and name_of(item)[2:] and sign_of(after) == ":"
        names_unknown = word_of(item) == "for" and _solves(row, place)
        if is_heading or names_unknown or self._is_word(row, place) or self._is_remark(row, place):
            return "w"
        if sign == "in" and word_of(item) == "in":
            if name_of(at(row, place - 1)).lower().startswith("plug"):
                return "w"
            is_set = isinstance(after, Group | Number) or len(name_of(after)) == 1
            return "r" if is_set else "k"
        if sign in WORDED_SIGNS:
            return "k"
        is_hyphen = _HYPHEN.match(self.source.formulas, item.start)
        if sign in ("+", "-", "*", "/", "^") and not is_hyphen:
            return "o"
        return "r" if sign in STATES else _PUNCTUATION.get(sign, "x")

    def _is_remark(self, row: Items, place: int) -> bool:
        """Whether it is a bracket with words in it, after which the formula does not go on."""
        group, before, after = row[place], at(row, place - 1), at(row, place + 1)
        is_apart = after is None or sign_of(after) in (*RELATIONS, *ARROWS, ",", ".", ":", "gap")
        if not (isinstance(group, Group) and group.opening in ("(", "[") and is_apart):
            return False
        if name_of(before) in _TAKE_AN_ARGUMENT or sign_of(before) in (*_BINDING, "-"):
            return False
        words = [item for k, item in enumerate(group.items) if self._is_word(group.items, k)]
        is_argument = len(group.items) == 1 and isinstance(before, Name)  # as in f(loss)
        return any(not is_argument or is_known(name_of(word) or "by") for word in words)

    def _is_word(self, run: Items, place: int) -> bool:
        item = run[place]
        if not isinstance(item, Name) or item.subscripts or item.font or not self.has_words:
            return isinstance(item, Prose)
        word = self.source.typed(item.start, item.end)
        if not re.fullmatch("[A-Za-z][a-z]+|[A-Z]{3,}", word) or _is_bound(run, place):
            return False
        neighbours = (at(run, place - 1), at(run, place + 1))
        is_among_words = any(name_of(other)[2:] or word_of(other).isalpha() for other in neighbours)
        is_among_words |= any(name_of(other).lower() in COMMON for other in neighbours)
        if word.lower() in (*COMMON, "minimum", "maximum"):
            return is_among_words or not {*word} <= self.letters
        pieces = PIECE.findall(word)
        is_product = pieces[-1] in (*FUNCTION_WORDS, *GREEK) or {*pieces} <= self.letters
        return len(word) > 2 and item.text not in self.names and not is_product


def _solves(row: Items, place: int) -> bool:
    """Whether a "for" names the unknown, as in "Solve for x: …" and "Solve … for x"."""
    verbs = [k for k in range(place) if name_of(row[k]).lower().startswith("solv")]
    return bool(verbs) and (verbs[-1] == place - 1 or len(trimmed(row[place + 1 :])) == 1)


def _is_bound(run: Items, place: int) -> bool:
    """Whether a name is part of a formula. A minus may be a dash, and a bracket may open one."""
    item, before, after = run[place], at(run, place - 1), at(run, place + 1)
    if name_of(item) in ("rule", "law"):
        return False
    signs = (sign_of(other) for other in (before, after) if word_of(other) != "in")
    if not isinstance(item, Name) or item.primes or any(sign in _BINDING for sign in signs):
        return True
    if sign_of(before) == "-" and not name_of(after)[2:]:
        return True
    is_argument = name_of(before) in FUNCTION_WORDS and not name_of(after)[1:]
    opens = is_argument or sign_of(after) == "-" or is_group(after, "(", "[")
    return opens and not is_known(item.text.lower()) and not item.text.endswith("ing")
