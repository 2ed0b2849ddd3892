"""The text as it was typed: places in it, edits of it, and what the reading has to say about it."""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Iterable

from lossproof.syntax.errors import Ambiguous, Fix, NotationError, Place
from lossproof.syntax.problem import Doubt, Written

Edit = tuple[int, int, str]  # from where to where, and the new text
# The reasons by which a writer answers a question about a line.
AS_WRITTEN, ONLY_HERE, ONLY_FOLLOWS = "as written", "only at this point", "it only follows"
IN_GENERAL = "holds in general"


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _blank_margin(found: re.Match[str]) -> str:
    opened, closed = (found.string.count(bracket, 0, found.start()) for bracket in "()")
    return found[0] if opened > closed else _blank(found)


_REASON = re.compile(r"(?<!\\)#(?![0-9#](?![^\n\\]*$))([^\n]*)", re.MULTILINE)
PRECISION = r"\( *(?:to +)?[0-9]+ *(?:d\.?p|s\.?f)\.? *\)"
# What cannot be part of a formula: 1) or 2. before a line, a mark after the last, and (2 d.p.).
_MARGIN = re.compile(
    r"(?m)^ *(?:(?:[A-Z][a-z]+ +)?(?:[0-9]+[a-h]?|[a-h]) *\)|Q?[0-9]+\.(?= +-?[\w\\(])|•"
    r"|\( *[a-h] *\)(?= *[A-Z][a-z]+ ))"
    rf"|(?:[✓✔∎□]|\bQ\.?E\.?D\.?|\bOK) *$|{PRECISION}"
)
# As in "…, which simplifies to p - 1", if nothing else follows in the line.
_WHICH_IS = re.compile(
    r"(?m),?(?<![A-Za-z]{2}) *\bwhich (?:is|equals|simplifies to)( about| approximately)?"
    r"(?= (?!a )(?:log|exp|sqrt|sigm\w+|ln|[A-Za-z]\b|[-+*/^().0-9 ])+(?:bits|nats)?\.?$)"
)
# Words of the same length, without the full stops that would end a sentence.
_ABBREVIATIONS = {"i.e.": "that", "I.e.": "That", "w.r.t.": "wrt   "}
# (a) or (2) at an end of a line, where it may also be a factor.
_LABEL = re.compile(
    r"(?m)(?:^ *(\( *(?:[0-9]+[a-h]?|[a-hv]) *\)|Q[0-9]+|[0-9]\.[0-9](?= +[\w\\(]))"
    r"|[0-9)}\]] *(\( *[0-9.i]+[a-h]? *\)|\bok) *$)"
)
_END_OF_ROW = re.compile(
    r"\\substack\{.*?\}|(\\\\|\$\$|\\[][]|\\(?:begin|end)\{[a-z*]*\}(?:\{[^{}]*\})?)|\\.", re.DOTALL
)
_WRAPPER = re.compile(
    r"(?:\s|\$|\\[\[\]]|\\(?:begin|end|label)\{[^{}]*\}|%[^\n]*|\[[-0-9.]+[a-z]{2}\])*"
)
_AROUND = 45  # characters shown on each side of a place


class Source:
    r"""Offsets run through the text, and from `where_start` through `where`.

    Lines end at \\ if the text has any, and are counted from 1 without the blank ones.
    """

    def __init__(self, written: Written):
        self.written, text = written, written.text
        self.where_start = len(text) + 1
        # Sentences for the verdict, in which formulas stand between backticks.
        self.given: list[str] = []
        self.conventions: list[str] = []
        self.reasons = [(m.start(), " ".join(m[1].split())) for m in _REASON.finditer(text)]
        self.formulas = _MARGIN.sub(_blank_margin, _REASON.sub(_blank, text))
        self.formulas = _WHICH_IS.sub(lambda m: "=≈"[bool(m[1])].rjust(len(m[0])), self.formulas)
        for abbreviation, word in _ABBREVIATIONS.items():
            self.formulas = self.formulas.replace(abbreviation, word)
        ends = [m.span() for m in _END_OF_ROW.finditer(self.formulas) if m[1]]
        self.has_row_ends = any(self.formulas[start:end] == "\\\\" for start, end in ends)
        ends = ends if self.has_row_ends else []
        counted = self.formulas if ends else text
        ends = ends or [m.span() for m in re.finditer("\n", text)]
        self.lines: list[tuple[int, int]] = []
        for (_, start), (end, _) in itertools.pairwise([(0, 0), *ends, (len(text), 0)]):
            blank = _WRAPPER.match(counted, start, end)
            if blank and blank.end() < end:
                self.lines.append((start + blank[0].rfind("\n") + 1, end))
        self.points: list[Doubt] = []
        self.has_point = False  # a closing condition such as "at x = 3"
        self.leads: list[tuple[int, str]] = []
        self.doubts: list[Doubt] = []
        if re.search(PRECISION, text):
            self.given.append("The stated number of digits was not checked.")
        if labels := [found.span(found.lastindex or 0) for found in _LABEL.finditer(self.formulas)]:
            dropped = self.edited("A label", [(*span, "") for span in labels])
            kept = self.edited("A factor", [(*span, f"({self.typed(*span)})") for span in labels])
            question = f"is {self.typed(*labels[0])} the label of its line, or a factor?"
            self.doubt(labels[0][0], question, dropped, kept)

    def line(self, at: int) -> int:
        return max(1, bisect.bisect_right(self.lines, at, key=lambda span: span[0]))

    def place(self, at: int) -> Place:
        if at >= self.where_start:
            return Place(None, at - self.where_start + 1)
        start = self.lines[self.line(at) - 1][0] if self.lines else 0
        return Place(self.line(at), max(0, at - start) + 1)

    def typed(self, start: int, end: int) -> str:
        return " ".join(f"{self.formulas} {self.written.where}"[start:end].split())

    def words(self, start: int, end: int) -> str:
        """A phrase, without the LaTeX that sets it as text."""
        typed = self.written.text[start:end]
        typed = re.sub(r"\\(?:text\w*|mbox)\{((?:[^{}]|\{[^{}]*\})*)\}", r" \1 ", typed)
        return " ".join(re.sub(r"\\(q?quad|[ ,;()])|[$&]", " ", typed).split())

    def excerpt(self, place: Place) -> tuple[str, ...]:
        """The line, and a mark under the column. The first column stands for the whole line."""
        text = self.written.where
        if place.line is not None:
            text = self.written.text[slice(*self.lines[place.line - 1])] if self.lines else ""
        at = place.column - 1
        start = max(0, at - _AROUND)
        shown = "".join(c if c.isprintable() else " " for c in text[start : at + 2 * _AROUND])
        return (f"    {shown}", " " * (4 + at - start) + "^") if at else (f"    {shown}",)

    def error(self, at: int, problem: str, *fixes: Fix) -> NotationError:
        return NotationError(problem, self.place(at), fixes)

    def question(self, at: int, question: str, *fixes: Fix) -> Ambiguous:
        return Ambiguous(question, self.place(at), fixes)

    def doubt(self, at: int, question: str, *fixes: Fix) -> None:
        """Note a question, to be asked if the text is refuted and its first fix is not."""
        self.doubts.append(Doubt(question, fixes, self.place(at), only_if_it_helps=True))

    def edited(self, label: str, edits: Iterable[Edit]) -> Fix:
        whole, shift = f"{self.written.text} {self.written.where}", 0
        for start, end, new in sorted(set(edits), reverse=True):
            whole = whole[:start] + new + whole[end:]
            shift += len(new) - (end - start) if start < self.where_start else 0
        return Fix(label, whole[: self.where_start + shift - 1], whole[self.where_start + shift :])

    def with_reason(self, line: int, words: str) -> Edit:
        end = self.lines[line - 1][1]
        return end, end, f"  # {words}" + "\n" * self.has_row_ends

    def has_reason(self, line: int | None, words: str) -> bool:
        return any(self.line(at) == line and words in reason for at, reason in self.reasons)

    def bracketed(self, whole: tuple[int, int], part: tuple[int, int]) -> Fix:
        """Brackets around a `part`. The label shows the `whole` that it belongs to."""
        typed = f"{self.formulas} {self.written.where}"
        (first, last), (start, end) = whole, part
        label = f"{typed[first:start]}({typed[start:end]}){typed[end:last]}"
        return self.edited(" ".join(label.split()), [(start, start, "("), (end, end, ")")])


def assuming(written: Written, label: str, *items: str) -> Fix:
    """The same text, with more items in `where`."""
    earlier = written.where.strip().rstrip(",.")
    return Fix(label, written.text, ", ".join(filter(None, (earlier, *items))))


def base_fixes(written: Written) -> list[Fix]:
    """A refuted calculation may be right for another base of the logarithm."""
    texts = {base: re.sub(r"log(?!\w)", f"log_({base})", written.text) for base in (2, 10)}
    fixes = (Fix(f"log is to base {base}", text, written.where) for base, text in texts.items())
    return [fix for fix in fixes if fix.text != written.text]
