"""A condition such as "at x = 3" after a chain, which may be meant for its last step alone."""

from __future__ import annotations

from dataclasses import replace

from lossproof.syntax.names import BUILT_IN
from lossproof.syntax.problem import Doubt
from lossproof.syntax.source import Source, assuming
from lossproof.syntax.surface import (
    RELATIONS,
    Items,
    Number,
    Sign,
    is_group,
    lone_name,
    name_of,
    sign_of,
    split,
    walk,
)
from lossproof.syntax.tree import ARROWS


def doubt_point(
    chain: Items, condition: Items, earlier: list[Items], introduces: bool, source: Source
) -> None:
    """A wrong derivative often has the right zero, so the other steps are checked without it.

    `chain` is the statement before the condition, with the rows that it goes on from. After a word
    that `introduces` a name, as in "where p = σ(z)", a formula is a definition.
    """
    start, end = condition[0].start, condition[-1].end
    value = split(split(condition, "and", ",")[0], "=")[-1]
    is_formula = any(map(name_of, walk(value))) and not lone_name(value)
    is_exception = condition[1:2] == (Sign("!="),) and not isinstance(value[-1], Number)  # i ≠ j
    if not is_exception and ((is_formula and introduces) or condition[1:2] != (Sign("="),)):
        return
    arrows = [place for place, item in enumerate(chain) if sign_of(item) in ARROWS]
    chain = chain[max(arrows, default=0) :]
    links = [item for item in chain if sign_of(item) in RELATIONS]
    head = split(chain[1:] if arrows else chain, *RELATIONS)[0]
    name = lone_name(head[:-1] if head[1:] and is_group(head[-1], "(") else head)
    # Without its last step, a name that is defined and then evaluated would claim nothing.
    known = {name_of(items[0]) for items in earlier if items[0].start < chain[0].start}
    is_new = name and not name.primes and name.text not in {*known, *BUILT_IN, "sigma", "Var", "E"}
    cut = links[-1] if len(links) > (2 if is_new else 1) and not is_exception else chain[0]
    typed = source.typed(start, end)
    without = source.edited("Only in the last: check the others", [(cut.start, end, "")])
    moved = source.edited("", [(chain[-1].end, end, "")])
    everywhere = replace(assuming(source.written, "In all of them", typed), text=moved.text)
    question = f"does {typed} hold in all the steps, or only in the last?"
    source.has_point = True
    source.points.append(Doubt(question, (without, everywhere), source.place(start)))
