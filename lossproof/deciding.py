"""The verdict on a derivation that has been read. Each chain goes to the judge in turn."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lossproof import worker
from lossproof.render import messages
from lossproof.syntax.names import filled
from lossproof.syntax.problem import Doubt, Line, Problem, goes_on_rounded
from lossproof.syntax.reading import working
from lossproof.syntax.source import assuming
from lossproof.verdict import Finding, Verdict


def decide(problem: Problem, seconds: float = worker.SECONDS) -> Verdict:
    """The verdict on a derivation that has been read, with `seconds` for each step."""
    return decided(problem, seconds)[0]


def decided(problem: Problem, seconds: float) -> tuple[Verdict, int]:
    """The verdict, and the chain that it is about. Indices get their ranges only if need be."""
    finding, chain = first_fault(problem, seconds)
    notes = problem.notes
    if finding.status != "proved" and notes.ranges:
        said = tuple(messages.index_range(assumption.node) for assumption in notes.ranges)
        notes = replace(notes, conventions=notes.conventions + said, ranges=())
        problem = replace(
            problem, assumptions=problem.assumptions + problem.notes.ranges, notes=notes
        )
        finding, chain = first_fault(problem, seconds)
    return verdict_of(problem, finding), chain


def verdict_of(problem: Problem, finding: Finding) -> Verdict:
    notes = replace(problem.notes, needs_case=finding.needs_case)
    problem = replace(problem, notes=notes)
    given = notes.given if finding.status == "proved" else ()
    values = finding.counterexample
    fixes = list(finding.fixes)
    if finding.assumptions:
        label = f"Assume {', '.join(finding.assumptions)}"
        fixes.append(assuming(problem.written, label, *finding.assumptions))
    return Verdict(
        finding.status,
        finding.line,
        plain_text(finding.message + messages.notes(given + notes.conventions), problem),
        values and {plain_text(name, problem): value for name, value in values.items()},
        problem,
        filled(finding.message, (node.text for node in problem.nodes())),
        working(fixes, problem.written) if not problem.written.strict else (),
        tuple(plain_text(sentence, problem) for sentence in given),
        tuple(plain_text(sentence, problem) for sentence in notes.conventions),
    )


def first_fault(problem: Problem, seconds: float) -> tuple[Finding, int]:
    findings: list[Finding] = []
    for number, chain in enumerate(problem.chains()):
        try:
            findings += _findings(chain, problem, seconds)
        except worker.Overrun as overrun:
            line = overrun.progress if isinstance(overrun.progress, int) else 1
            return Finding("undecided", line, messages.too_long(line)), number
        if findings[-1].status != "proved":
            return findings[-1], number
    # The longer message is the one with a reservation.
    longest = max(findings, key=lambda finding: len(finding.message))
    return replace(longest, needs_case=any(finding.needs_case for finding in findings)), 0


def _findings(chain: Problem, problem: Problem, seconds: float) -> Iterator[Finding]:
    """Up to the first fault. A calculation with rounded values makes several claims."""
    claims: list[Problem] | Finding = [chain]
    if goes_on_rounded(chain.lines):
        claims = worker.run(_exact_claims, chain, problem.lines, seconds=seconds)
    if isinstance(claims, Finding):
        yield claims
        return
    for claim in claims:
        finding, message = _finding(claim, seconds), claim.lines[-1].if_false
        yield (
            replace(finding, message=message)
            if message and finding.status == "refuted"
            else finding
        )
        if finding.status != "proved":
            return


def _finding(chain: Problem, seconds: float) -> Finding:
    """After "if x > 0" or "x > 0 =>", a line need not have a value at x = -1."""
    finding = worker.run(_judge, chain, seconds=seconds)
    first, *rest = chain.lines
    only_follows = finding.is_only_undefined and all(line.relation == "=>" for line in rest)
    may_help = finding.status == "refuted" and (first.opens_case or only_follows)
    if may_help and (case := chain.within_case()) is not chain:
        with suppress(ValueError):  # The case contradicts the assumptions.
            within = worker.run(_judge, case, seconds=seconds)
            if first.opens_case or within.status != "undecided":
                return replace(within, needs_case=True)
    return finding


def plain_text(marked: str, problem: Problem) -> str:
    return filled(marked, (node.text for node in problem.nodes())).replace("`", "")


def rounding_doubts(problem: Problem, verdict: Verdict) -> list[Doubt]:
    """The question to ask, if rounding explains a refutation."""
    if verdict.line and re.search(r"\.[0-9]", problem.written.text):
        with suppress(worker.Overrun):
            return worker.run(_rounding_doubts, problem, verdict.line, verdict.counterexample or {})
    return []


def algebra_fault(step: Problem) -> Finding | None:
    """What shows that a valid step is not a rearrangement."""
    with suppress(worker.Overrun):
        if factor := worker.run(_new_factor, step):
            line = step.lines[-1].number
            return Finding("refuted", line, messages.new_factor(line, factor), {})
    return None


# These import late, so that only the worker pays for SymPy and mpmath.


def _exact_claims(chain: Problem, text: tuple[Line, ...]) -> list[Problem] | Finding:
    from lossproof.rounding.by_hand import exact_claims

    return exact_claims(chain, text)


def _rounding_doubts(problem: Problem, line: int, point: dict[str, Any]) -> list[Doubt]:
    from lossproof.rounding.doubts import rounding_doubt

    return list(filter(None, [rounding_doubt(problem, line, point)]))


def _new_factor(step: Problem) -> str:
    from lossproof.search.rearranging import new_factor

    return new_factor(step)


def _judge(problem: Problem) -> Finding:
    from lossproof.judge import judge

    return judge(problem)
