"""What a reader takes a line to claim, besides what the step to it needs.

A step may be valid although its algebra is wrong: a wrong derivative often has the right zero, and
a wrong root may lie outside the range. So these claims are checked too, once the steps are proved.
"""

from __future__ import annotations

from collections.abc import Iterator

from lossproof.implied.claim import Implied
from lossproof.implied.starts import about_definitions, about_start
from lossproof.implied.steps import about_steps
from lossproof.implied.values import about_values
from lossproof.syntax.problem import Problem, chains_of


def implied_claims(problem: Problem) -> Iterator[Implied]:
    chains = chains_of(problem.lines)
    yield from about_definitions(problem)
    for place, chain in enumerate(chains):
        yield from about_start(chain, chains[:place], problem)
        yield from about_values(chain, problem)
        yield from about_steps(chain, chains[:place], problem)
