"""The words that are not checked: the verdict names them, or the writer is asked about them."""

from __future__ import annotations

import re

from lossproof.syntax.errors import Fix
from lossproof.syntax.names import listed
from lossproof.syntax.problem import Doubt
from lossproof.syntax.source import Edit, Source, assuming
from lossproof.syntax.vocabulary import MAY_ASSUME, is_neutral

_NOT_CHECKED = "not checked: "  # So that nobody takes the ✓ to cover these words.
_COMPARED = r" *(?:[<>!]?=|[<>≤≥≠]|\\[gln]eq?) *"
_BOUND = re.compile(
    rf"(?:^|(?<=[a-z]{{2}} ))((?:[-0-9.]+{_COMPARED})?(?:\w, *)*\\?[^\W\d]+{_COMPARED}-?[0-9.]+)"
    r"(?= and |,|$)"
)


class Unchecked:
    def __init__(self, source: Source):
        self.source = source
        self.lines: list[int] = []
        self.claims: list[Edit] = []  # each with the linking word that stays in its place
        self.answers: dict[int, list[Fix]] = {}  # for some claims, how to check them after all

    def add_claim(self, start: int, end: int, link: str = "") -> None:
        self.claims.append((start, end, link))

    def offer(self, label: str, start: int, *edits: Edit) -> None:
        self.answers.setdefault(start, []).append(self.source.edited(label, edits))

    def add_remark(self, start: int, words: str, line: int | None) -> None:
        """It may be what makes the step in `line` right, or any step if that is None."""
        self.lines.append(self.source.line(start))
        self._doubt(start, words, line)

    def as_reasons(self, spans: list[Edit]) -> Fix:
        said = [self.source.words(start, end).strip(" ,:.$") for start, end, _ in spans]
        edits = [(start, end, f" {link} " if link else "") for start, end, link in spans]
        lines = (self.source.line(start) for start, _, _ in spans)
        edits += map(self.source.with_reason, lines, (_NOT_CHECKED + words for words in said))
        return self.source.edited(f'Do not check "{" … ".join(said)}"', edits)

    def finish(self) -> None:
        """Ask one question about all the claims, or else note the remarks for the verdict."""
        source = self.source
        if self.claims:
            raise self._question(*self.claims)
        self.lines += (source.line(at) for at, reason in source.reasons if _NOT_CHECKED in reason)
        if lines := list(map(str, sorted({*self.lines}))):
            place = f"line{'s' * bool(lines[1:])} {listed(lines)}"
            source.given.append(f"The remarks in {place} were not checked.")
        # A reason assumes nothing, but whoever writes "since x > 0" would not accept x = -1.
        for start, reason in source.reasons:
            if (bounds := _BOUND.findall(reason)) and not source.written.strict:
                bound = ", ".join(bounds)
                fix = assuming(source.written, f"Assume {bound}", bound)
                source.doubt(start, f"is {bound} an assumption? A reason does not make one", fix)
            elif MAY_ASSUME.search(reason):
                self._doubt(start, reason, source.line(start))

    def _question(self, first: Edit, *later: Edit) -> ValueError:
        source, (start, end, _) = self.source, first
        spans = [first, *(span for span in later if span[0] not in self.answers)]
        fixes = [*self.answers.get(start, ()), self.as_reasons(spans)]
        words = source.words(start, end).strip(" ,:.$")
        if source.typed(start, end).isalpha() and not is_neutral(words):
            fixes.append(assuming(source.written, f"{words} is a name", f"{words} in R"))
        question = f'is "{words}" only a remark? Words cannot be checked, so write any claim in '
        return source.question(start, question + "symbols", *fixes)

    def _doubt(self, start: int, words: str, line: int | None) -> None:
        question = f'does "{words}" change what is claimed? Then write that in symbols'
        self.source.doubts.append(Doubt(question, (), self.source.place(start), line))
