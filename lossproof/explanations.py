"""From a point at which a step fails to a finding that a student can follow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

import sympy as sp

from lossproof.kernel.assumptions import weight
from lossproof.kernel.claims import Prover
from lossproof.kernel.domain import Domain
from lossproof.kernel.logic import (
    ANY,
    NEGATIVE,
    RELATIONS,
    ZERO,
    Both,
    Either,
    Eventually,
    Every,
    Formula,
    Sign,
    conjuncts,
    terms_of,
    times,
)
from lossproof.kernel.meaning import Need, compared
from lossproof.kernel.optima import Candidate, Objective
from lossproof.kernel.steps import Claim
from lossproof.kernel.substitution import put
from lossproof.kernel.terms import Limit, Member, Term, TooHard
from lossproof.render import messages
from lossproof.search.advice import Hints
from lossproof.search.exact import Point, limit_at, truth, with_limits_found, written_out
from lossproof.search.numerals import numeral, told_apart
from lossproof.search.points import Sample, sample
from lossproof.search.refutation import Failure, refutation
from lossproof.search.scenes import named, with_arrays
from lossproof.search.symbolic import plain, text
from lossproof.syntax.problem import Step
from lossproof.syntax.tree import ARROWS, Node
from lossproof.verdict import Finding

_STEPS = 600  # for each proof that only improves a message
_TRIALS = range(8)
_SYMBOLS = {signs: symbol for symbol, signs in RELATIONS.items()}


def refuted(
    step: Step,
    domain: Domain,
    claim: Claim,
    failure: Failure,
    stated: Mapping[Node, tuple[Objective, Candidate]],
) -> Finding:
    drawn, line = failure.sample, step.line
    values, missing = _values(drawn, domain, claim), list[str]()
    is_false, holds = True, False
    if failure.unmet:
        line, need = failure.unmet
        if need.quality in ("allowed", "best"):
            line, message = step.line, _rival(step, need, *stated[need.part], drawn, values)
        elif need.part.kind == "limit":
            message = messages.undefined(line, need.part, values) + _limits(need.formula, drawn)
        elif any(isinstance(part, Eventually) for part in conjuncts(need.formula)):
            message = messages.undefined_nearby(line, need.part, values)
        else:
            remark, missing, is_false, holds = _elsewhere(domain, claim)
            message = messages.undefined(line, need.part, values) + remark
    elif step.relation in ARROWS:
        message = messages.not_implied(step, values, backwards=failure.broken == 1)
    else:
        message = _falsehood(step, domain, claim, drawn, values)
    # With the symbols that the message leaves out, the point meets all of the assumptions.
    kept = drawn.bearing_on([*claim.formulas(), *domain.conditions])
    point = {name: plain(value) for name, value in named(drawn, kept, domain).items()}
    finding = Finding("refuted", line, message, point, tuple(missing))
    return replace(finding, is_only_undefined=not is_false, holds_elsewhere=holds)


def _values(drawn: Sample, domain: Domain, claim: Claim, *shown: Term) -> dict[str, str]:
    """Only what matters to the step, or to other terms whose values are shown."""
    about = [*claim.formulas(), *(Sign(term, ANY) for term in (*domain.empty, *shown))]
    return with_arrays(named(drawn, drawn.bearing_on(about), domain), domain, drawn.whole)


def _falsehood(
    step: Step, domain: Domain, claim: Claim, drawn: Sample, values: dict[str, str]
) -> str:
    with suppress(TooHard):
        if claim.sides:
            a, b = (_ready(side, drawn) for side in claim.sides)
            return messages.unequal(step, values, *told_apart(a, b, drawn.point))
        if step.before is None and step.after.kind == "compare" and step.after.args[2:]:
            return _broken_link(step, domain, drawn, values)
        if step.after.text == "entries":
            for place, a, b in _entries(step.after, domain, drawn.whole):
                if truth(Sign(a - b, ZERO), drawn.point) is False:
                    values = _values(drawn, domain, claim, a, b)
                    return messages.unequal(step, values, *told_apart(a, b, drawn.point), place)
    return messages.false(step, values) + _limits(claim.implications[0][1], drawn)


def _broken_link(step: Step, domain: Domain, drawn: Sample, values: dict[str, str]) -> str:
    """The first relation that fails in a line such as a = b = c."""
    meaning, node = domain.meaning(), step.after
    for place, relation in enumerate(node.text.split()):
        formula, sides = compared(
            meaning, node.args[place], relation, meaning, node.args[place + 1]
        )
        signs = (part for part in conjuncts(formula) if isinstance(part, Sign))
        if sides and not all(
            truth(Sign(_ready(s.term, drawn), s.signs), drawn.point) for s in signs
        ):
            a, b = (_ready(side, drawn) for side in sides)
            numerals, _ = told_apart(a, b, drawn.point)
            return messages.broken_link(step, values, place, numerals)
    raise TooHard


def _ready(term: Term, drawn: Sample) -> Term:
    """The term in a form that intervals can evaluate."""
    return with_limits_found(written_out(term, drawn.whole), drawn.point)


def _limits(formula: Formula, drawn: Sample) -> str:
    """The values of the limits in a formula."""
    found = dict.fromkeys(term for term in terms_of(formula) if isinstance(term, Limit))
    values = []
    try:
        for limit in found:
            way, value = limit_at(written_out(limit, drawn.whole), drawn.point)
            values.append(("∞" if way > 0 else "−∞", True) if way else numeral(value, drawn.point))
    except TooHard:
        return ""
    from_both_sides = not isinstance(formula, Either) and len(values) == 2
    return " " + messages.limits(values, from_both_sides) if values else ""


def _rival(
    step: Step,
    need: Need,
    objective: Objective,
    candidate: Candidate,
    drawn: Sample,
    values: dict[str, str],
) -> str:
    """Why the value that a step states is not the only optimum."""
    name = objective.variable.name
    rival = {key: value for key, value in values.items() if key.partition("[")[0] == name}
    fixed = {key: value for key, value in values.items() if key not in rival}
    if need.quality == "allowed":
        return messages.out_of_range(step, name, fixed)
    way = 1 if objective.node.kind == "argmin" else -1
    terms = objective.term, put(objective.term, {objective.variable: candidate.value})
    there, claimed = (_ready(way * term, drawn) for term in terms)
    is_tie = bool(truth(Sign(there - claimed, ZERO), drawn.point))
    numerals, _ = told_apart(there, claimed, drawn.point)
    return messages.rival(step, fixed, rival, numerals, is_tie)


def _entries(node: Node, domain: Domain, whole: Point) -> Iterator[tuple[list[int], Term, Term]]:
    """Each place in an equation between arrays, with the entries of both."""
    if node.kind == "compare":
        a, b = (written_out(side, whole) for side in domain.meaning().terms(node))
        yield [], a, b
        return
    index, _, size = map(domain.meaning().term, node.args[1:])
    for k in range(1, written_out(size, whole) + 1):
        inner = _entries(node.args[0], domain, whole | {index: sp.Integer(k)})
        yield from (([k, *place], a, b) for place, a, b in inner)


def _elsewhere(domain: Domain, claim: Claim) -> tuple[str, list[str], bool, bool]:
    """For where the step is defined: a remark, what to assume, and if it fails or is proved."""
    missing = _missing(domain, [need for _, need in claim.needs if need.necessary])
    domain = domain.narrowed(*(need.formula for need in missing))
    if not any(sample(domain, number) for number in _TRIALS):
        return "", [], False, False
    # A condition on the outcomes of a random variable could not be typed as it stands.
    conditions = [] if domain.stages else _conditions(need.formula for need in missing)
    if failure := refutation(domain, claim, _TRIALS):
        values = _values(failure.sample, domain, claim)
        return " " + messages.fails_elsewhere(values), conditions, True, False
    holds = Prover(domain, Hints()).attempt(claim, 2 * _STEPS).proved
    remark = messages.HOLDS_ELSEWHERE if holds else messages.UNKNOWN_ELSEWHERE
    return " " + remark, conditions, False, holds


def _missing(domain: Domain, needs: list[Need]) -> list[Need]:
    """The needs that are to be assumed. One that follows from simpler ones is left out."""

    def follows(need: Need, others: list[Need]) -> bool:
        narrowed = domain.narrowed(*(other.formula for other in others))
        return Prover(narrowed, Hints()).attempt(Claim(((0, need),)), _STEPS // 4).proved

    missing = [n for n in {need.formula: need for need in needs}.values() if not follows(n, [])]
    for need in sorted(missing, key=lambda need: weight(need.formula), reverse=True):
        if follows(need, others := [other for other in missing if other is not need]):
            missing = others
    return missing


def _conditions(formulas: Iterable[Formula]) -> list[str]:
    """Assumptions that are enough for these formulas, as they could be typed."""
    try:
        return list(dict.fromkeys(item for formula in formulas for item in _items(formula)))
    except TooHard:
        return []


def _items(formula: Formula) -> Iterator[str]:
    match formula:
        case Both(parts):
            for part in parts:
                yield from _items(part)
        case Either((first, *_)):
            yield from _items(first)
        case Every(index=index, body=body):
            if any(term.has(index) and not term.has(Member) for term in terms_of(body)):
                raise TooHard  # it is about the index itself, which is bound
            yield from _items(body)
        case Sign(term, signs):
            number, rest = term.as_coeff_Add()
            if rest.could_extract_minus_sign():
                number, rest, signs = -number, -rest, times(signs, NEGATIVE)
            if rest.has(sp.Symbol):
                yield f"{text(rest)} {_SYMBOLS[signs]} {text(-number)}"
        case _:
            raise TooHard
