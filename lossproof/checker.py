"""`check` and `derive`: the same text is parsed, proved and typeset."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from lossproof import worker
from lossproof.deciding import (
    algebra_fault,
    decide,
    decided,
    first_fault,
    plain_text,
    rounding_doubts,
    verdict_of,
)
from lossproof.implied import implied_claims
from lossproof.implied.claim import Implied
from lossproof.render import messages
from lossproof.syntax.errors import Ambiguous, Fix, Place
from lossproof.syntax.problem import Doubt, Line, Problem, chains_of, goes_on_rounded
from lossproof.syntax.ranges import normalizing_fixes
from lossproof.syntax.reading import complete, read, reread
from lossproof.syntax.source import AS_WRITTEN, Source, base_fixes
from lossproof.syntax.tree import Kind, Node
from lossproof.verdict import Derivation, DerivationError, Finding, Verdict

_MOST_OPEN_QUESTIONS = 2  # whose every answer is tried before the writer is asked


def check(
    text: str, where: str = "", *, using: Iterable[Derivation] = (), macros: str = ""
) -> Verdict:
    """Prove or refute each step of a derivation.

    Args:
        text: One step to a line. After the first, a line starts with ``=``, ``<``, ``<=``, ``>``
            or ``>=`` (between values), or with ``<=>`` or ``=>`` (between statements). A single
            statement is a claim to prove. ``# …`` gives a step's reason.
        where: Assumptions and definitions, separated by commas. Every line is read within them.
        using: Earlier results of `derive`. A proof may use one where it shows its assumptions.
        macros: The ``\\newcommand`` lines that LaTeX in `text` or `where` relies on.

    Raises:
        Ambiguous: If the meaning is open. Its `fixes` are the likely answers.
        ValueError: If the text does not parse or is past a limit, or if the assumptions
            contradict each other.

    >>> check("log(a*b) = log(a) + log(b)", where="a > 0, b > 0")
    Proved. Every step is proved.
    >>> check("sqrt(x^2) = x").status
    'refuted'
    """
    return _checked(text, where, _lemmas(using), macros)


def derive(
    text: str,
    where: str = "",
    *,
    using: Iterable[Derivation] = (),
    macros: str = "",
    defined: Iterable[str] = (),
) -> Derivation:
    """Prove a derivation, written as for `check`, and return it for display.

    `defined` names those definitions in `where` that the reader has just seen, so that the page
    does not display them again.

    Raises:
        DerivationError: If a step is refuted or undecided.
        ValueError: As for `check`.

    >>> derive('''
    ...     1 - sigmoid(f)
    ...     = 1/(1 + e^f)  # common denominator
    ... ''')
    1 - sigmoid(f)
    = 1/(1 + e^f)  # common denominator
    """
    if not (verdict := check(text, where, using=using, macros=macros)):
        raise DerivationError(verdict)
    names = frozenset([defined] if isinstance(defined, str) else defined)
    return Derivation(verdict._problem, _defined=names)


def _lemmas(using: Iterable[Derivation]) -> tuple[Problem, ...]:
    lemmas = [using] if isinstance(using, Derivation | str) else list(using)
    for lemma in lemmas:
        if not isinstance(lemma, Derivation):
            raise TypeError(f"using takes results of derive, not a {type(lemma).__name__}")
    # After ≈, a step may hold for the exact value and not for the numeral, so it is no lemma.
    proved = (lemma._problem for lemma in lemmas)
    problems = (p for p in proved if not any(map(goes_on_rounded, chains_of(p.lines))))
    return tuple(p.chains()[-1].within_case() if p.notes.needs_case else p for p in problems)


def _checked(
    text: str, where: str, lemmas: tuple[Problem, ...], macros: str, answered: int = 0
) -> Verdict:
    """No question is asked if the steps are proved under every answer to it."""
    try:
        problem = replace(read(text, where, macros=macros), lemmas=lemmas)
    except Ambiguous as question:
        if question.is_exhaustive and question.fixes[1:] and answered < _MOST_OPEN_QUESTIONS:
            with suppress(ValueError):
                first, *others = (
                    _checked(fix.text, fix.where, lemmas, macros, answered + 1)
                    for fix in question.fixes
                )
                if first and all(others):
                    return first
        raise
    verdict, chain = decided(problem, worker.SECONDS)
    if verdict.status == "refuted":
        rounding = rounding_doubts(problem, verdict)
        doubts = *problem.notes.doubts, *(doubt for doubt in rounding if doubt.question)
        _ask_if_in_doubt(problem, verdict, problem.chains()[chain].lines, doubts)
        fixes = [fix for doubt in rounding if not doubt.question for fix in doubt.fixes]
        fixes += [] if verdict.counterexample else base_fixes(problem.written)
        helpful = [fix for fix in fixes if _gets_further(problem, fix, verdict)]
        helpful += [fix for fix in normalizing_fixes(problem) if _with_fix(problem, fix)]
        verdict = replace(verdict, fixes=(*helpful, *verdict.fixes))
    if verdict.status == "proved":
        _ask_about_points(problem)
        if (wrong := _check_implied(verdict._problem)) is not None:
            return wrong
    return verdict


def _ask_about_points(problem: Problem) -> None:
    """A proof stands only if a closing "at x = 3" hides no wrong step before it."""
    checked = {line.number for line in problem.lines}  # The other lines only define names.
    for doubt in problem.notes.points:
        rest = _with_fix(problem, doubt.fixes[0])
        if rest is not None and rest.status == "refuted" and rest.fixes:
            rest = _with_fix(problem, rest.fixes[0])  # It may only lack a range, such as x > 0.
        if rest is not None and rest.status == "refuted" and rest.line in checked:
            asked = f"{plain_text(doubt.question, problem)} Without it: {rest.message}"
            raise _question(asked, doubt, problem)


def _check_implied(problem: Problem) -> Verdict | None:
    """The verdict on an implied claim that is false, if the writer has said that it is meant."""
    source = Source(problem.written)
    for implied in implied_claims(problem):
        line = implied.line
        if not source.has_reason(line, implied.denial) and (finding := _implied_fault(implied)):
            if source.has_reason(line, AS_WRITTEN):
                return verdict_of(problem, replace(finding, line=line))
            answers = {"Yes": AS_WRITTEN, f"No, {implied.denial}": implied.denial}
            fixes = (source.edited(a, [source.with_reason(line, r)]) for a, r in answers.items())
            asked = plain_text(f"{implied.question} If so: {finding.message}", problem)
            raise _question(asked, Doubt(asked, tuple(fixes), Place(line)), problem)
    return None


def _implied_fault(implied: Implied) -> Finding | None:
    claim = implied.claim
    finding = algebra_fault(claim) if implied.is_algebra else first_fault(claim, worker.SECONDS)[0]
    if not finding or finding.status != "refuted":
        return None
    if finding.is_only_undefined and not implied.needs_value:
        return None
    is_meant = not implied.premises or any(map(decide, implied.premises))
    if not is_meant or any(map(_holds_where_defined, implied.excuses)):
        return None
    if claim.lines[1:] and not implied.is_algebra:
        point = {name: str(value) for name, value in (finding.counterexample or {}).items()}
        return replace(finding, message=messages.not_as_meant(implied.line, point))
    return finding


def _holds_where_defined(claim: Problem) -> bool:
    finding, _ = first_fault(claim, worker.SECONDS)
    return finding.status == "proved" or finding.holds_elsewhere


def _ask_if_in_doubt(
    problem: Problem, verdict: Verdict, chain: tuple[Line, ...], doubts: tuple[Doubt, ...]
) -> None:
    """A refutation stands only if the writer would accept its point."""
    source = Source(problem.written)
    if not verdict.line or source.has_reason(verdict.line, AS_WRITTEN):
        return
    literal = source.edited("Check it as written", [source.with_reason(verdict.line, AS_WRITTEN)])
    for doubt in sorted(doubts, key=lambda d: (not d.only_if_it_helps, not d.line, not d.fixes)):
        if doubt.line not in (None, verdict.line) or doubt.chain not in (None, chain[0]):
            continue
        if doubt.only_if_it_helps and not _gets_further(problem, doubt.fixes[0], verdict):
            continue
        if doubt.only_if_proved and not _with_fix(problem, doubt.fixes[0]):
            continue
        if doubt.only_if_independent and not _may_be_given(problem, chain, doubt):
            continue
        failure = verdict.message.removesuffix(messages.notes(verdict.conventions))
        doubt = replace(doubt, fixes=(*doubt.fixes, literal))
        raise _question(
            messages.in_doubt(plain_text(doubt.question, problem), failure), doubt, problem
        )


def _question(asked: str, doubt: Doubt, problem: Problem) -> Ambiguous:
    question = Ambiguous(asked, doubt.place, doubt.fixes)
    complete(question, problem.written)
    return question


def _may_be_given(problem: Problem, lines: tuple[Line, ...], doubt: Doubt) -> bool:
    """Whether a line brings a new letter, follows an identity, or is needed with the one before."""
    place = next((k for k, line in enumerate(lines[:-1]) if line.number == doubt.line), 0)
    if not place:
        return False
    before, line, after = (line.node for line in lines[place - 1 : place + 2])

    def implies(premise: Node) -> bool:
        step = Line(1, "", premise, ""), Line(2, "=>", after, "")
        return bool(decide(replace(problem, lines=step)))

    is_identity = decide(replace(problem, lines=(Line(1, "", before, ""),)))
    if is_identity or line.free_names() - before.free_names():
        return True
    both = Node(Kind.AND, "", (before, line))
    return not implies(line) and not implies(before) and implies(both)


def _with_fix(problem: Problem, fix: Fix) -> Verdict | None:
    with suppress(ValueError):
        return decide(replace(reread(problem.written, fix), lemmas=problem.lemmas))
    return None


def _gets_further(problem: Problem, fix: Fix, verdict: Verdict) -> bool:
    """Whether the line that is refuted is no longer so with the fix."""
    try:
        other = decide(replace(reread(problem.written, fix), lemmas=problem.lemmas))
    except ValueError as error:
        return isinstance(error, Ambiguous)
    return other.status != "refuted" or (other.line or 0) > (verdict.line or 0)
