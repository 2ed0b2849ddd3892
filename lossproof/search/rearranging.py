"""Steps that keep the solutions, although no rearranging leads from one line to the next.

Moving terms, clearing denominators and cancelling never bring a new factor. So if two lines are
built from the same parts and the second has one, its algebra is wrong, or it is more than algebra.
"""

from __future__ import annotations

from collections import Counter
from contextlib import suppress

from lossproof.kernel.claims import GIVING_UP
from lossproof.kernel.domain import domains_of
from lossproof.kernel.facts import Budget, Facts
from lossproof.kernel.logic import ZERO, Either, Formula, OneOf, Sign
from lossproof.kernel.lowering import lowered
from lossproof.kernel.polynomials import by_unknown, factored
from lossproof.kernel.recursion import facts_of
from lossproof.kernel.steps import claim_of
from lossproof.kernel.terms import Exp, Term, TooHard
from lossproof.search.symbolic import text
from lossproof.syntax.problem import Problem
from lossproof.syntax.tree import Kind, unsigned

_STEPS = 600


def new_factor(problem: Problem) -> str:
    """Such a factor in a step with an arrow, as it could be typed, if there is one."""
    with suppress(*GIVING_UP):
        scalar = lowered(problem)
        domain, (step,) = domains_of(scalar)[0], scalar.steps()
        before, after = claim_of(step, domain).implications[0]
        facts = facts_of(domain, (before, after), Budget(_STEPS))
        (old_top, old_bottom), (top, bottom) = _factors(facts, before), _factors(facts, after)
        parts = _parts(top)
        if parts != _parts(old_top) or any(part.has(*facts.choices) for part in parts):
            return ""
        # A letter alone may be one by which both sides were multiplied.
        found = [f for f in top - old_top - old_bottom if f.is_Add or f in old_top]
        is_raised = (
            (old_top + old_bottom).total() == 1 and top > old_top and all(f.is_Add for f in top)
        )
        found = [] if is_raised else found
        sides = [unsigned(side) for side in step.after.args]
        is_fraction = isinstance(after, Sign) and after.signs == ZERO and sides[1].text == "0"
        if is_fraction and sides[0].kind == Kind.DIV and old_bottom:
            found += [f for f in bottom - old_bottom - old_top if f.is_Add or f in old_bottom]
        return next((text(factor) for factor in found), "")
    return ""


def _factors(facts: Facts, formula: Formula) -> tuple[Counter[Term], Counter[Term]]:
    """The factors above and below the line, once everything is on one side."""
    top, bottom = Counter[Term](), Counter[Term]()
    formula = formula.cases() if isinstance(formula, OneOf) else formula
    for part in formula.parts if isinstance(formula, Either) else (formula,):
        if not isinstance(part, Sign):
            raise TooHard
        factors = factored(facts.normal(part.term))[1]
        top |= Counter({f: count for f, count in factors if count > 0})
        bottom |= Counter({f: -count for f, count in factors if count < 0})
    for factor in [f for f in top + bottom if isinstance(f, Exp) or not f.free_symbols]:
        del top[factor], bottom[factor]
    return top, bottom


def _parts(factors: Counter[Term]) -> set[Term]:
    return {unknown for factor in factors for unknown in by_unknown(factor)}
