"""Every sentence of a verdict. Formulas stand between backticks."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from decimal import Context, Inexact

from lossproof.syntax.problem import Step
from lossproof.syntax.shapes import as_written
from lossproof.syntax.tree import ARROWS, Node, unsigned

Values = Mapping[str, str]
Numeral = tuple[str, bool]  # its text, and whether it is exact

PROVED = "Every step is proved."
SAME_OPTIMA = f"{PROVED} The same points are best in each line; that there is one is not claimed."
CONTRADICTION = "where: the assumptions contradict each other; nothing satisfies them"
NO_POINT = "No point was found that meets all the assumptions, so they may contradict."
NO_SECOND_OPINION = "The steps were proved, but the second opinion cannot read their notation."
HOLDS_ELSEWHERE = "The step holds wherever it is defined."
UNKNOWN_ELSEWHERE = "Where it is defined, the step was neither proved nor refuted."
_LACKS = {
    "defined": "defined everywhere",
    "smooth": "defined and smooth everywhere",
    "nonempty": "over at least one index",
}
_DOUBTS = {
    "allowed": "meet the assumptions on its variable",
    "best": "be better than every other. Prove that inequality first, and pass it in using",
}


def too_large(line: int) -> str:
    return f"Line {line} is too large to work out."


def too_long(line: int) -> str:
    return f"Line {line} took too long. Try smaller steps."


def no_rule(line: int) -> str:
    return f"Line {line} or its assumptions use notation in a way for which there is no rule."


def out_of_reach(reason: str, name: str = "") -> str:
    """Why an expectation or an unknown function has no rule here."""
    return {
        "smooth": f"`{name}` is differentiated, but may have no derivative. Add `smooth({name})`.",
        "joint": (
            f"The law of `{name}` is not stated given all the random variables that stand beside "
            "it, and independence is never assumed."
        ),
        "conditions": (
            "There is no rule for two conditional expectations unless one is given all that the "
            "other is given."
        ),
        "exchange": (
            "A derivative or a limit cannot always be taken inside an expectation. Here it is done "
            "only where linearity moves its variable out."
        ),
        "law": "There is no rule for an expectation in an assumption about every argument.",
    }[reason]


def unproved(line: int) -> str:
    return f"Line {line} was neither proved nor refuted. Try smaller steps."


def unmet(line: int | None, part: Node, quality: str) -> str:
    """A need that was not shown, in a line or else in `where`."""
    place = "where" if line is None else f"line {line}"
    if quality in _DOUBTS:
        return (
            f"In {place}, the value for `{as_written(part)}` was not shown to {_DOUBTS[quality]}."
        )
    if part.kind == "limit":
        return f"In {place}, `{as_written(part)}` was not shown to exist. Is an assumption missing?"
    return (
        f"In {place}, `{as_written(part)}` was not shown to be {_LACKS[quality]}. "
        "Is an assumption missing?"
    )


def no_candidate(line: int, optimum: Node) -> str:
    return f"In line {line}, no formula for `{as_written(optimum)}` was found. Say what it equals."


def unranked(step: Step) -> str:
    return (
        f"In line {step.line}, the objective was not shown to order the values of "
        f"`{step.variable}` as the one before it does. A step may add a constant, multiply by a "
        "positive one, or take the logarithm or the square of what is positive."
    )


def _never_holds(step: Step) -> str:
    same = step.before_line == step.line
    before = f"The left side of line {step.line}" if same else f"Line {step.before_line}"
    return f"{before} never holds"


def vacuous(step: Step) -> str:
    return f"{_never_holds(step)}, so anything follows from it. Look for a slip there."


def by_contradiction(step: Step) -> str:
    return f"{PROVED} {_never_holds(step)}, so the steps show only that it is false."


def objection(line: int, values: Values) -> str:
    return (
        f"A proof of line {line} was found, but the second opinion finds it false{_at(values)}. "
        "This is a fault in the checker; please report it."
    )


def undefined(line: int, part: Node, values: Values) -> str:
    return f"Line {line} is undefined{_at(values)}: `{as_written(part)}` has no value."


def undefined_nearby(line: int, part: Node, values: Values) -> str:
    return (
        f"Line {line} is undefined{_at(values)}: `{as_written(part)}` has no value near the point "
        "of the limit. Is the limit meant from one side only?"
    )


def limits(numerals: Sequence[Numeral], from_both_sides: bool) -> str:
    shown = [_shown(numeral) for numeral in numerals]
    if len(shown) == 1 or (from_both_sides and shown[0] == shown[1]):
        return f"The limit is {shown[0]}."
    if from_both_sides:
        return f"From the right the limit is {shown[0]}, and from the left it is {shown[1]}."
    return f"The limits are {' and '.join(dict.fromkeys(shown))}."


def out_of_range(step: Step, name: str, values: Values) -> str:
    clause = f"the stated value is outside the range that the assumptions give `{name}`"
    return f"{_headline(step)} {_there(values, clause)}"


def rival(
    step: Step, fixed: Values, point: Values, numerals: Sequence[Numeral], is_tie: bool
) -> str:
    """A point that does as well as the stated optimum, or better."""
    there, stated = map(_shown, numerals)
    clause = f"{_listed(point)} gives {there}"
    if is_tie:
        clause += ", as the stated value does, so the stated value is not the one best point"
    else:
        clause += f", and the stated value gives {stated}, which is worse"
    opening = f"With {_listed(fixed)}, the point" if fixed else "The point"
    return f"{_headline(step)} {opening} {clause}."


def fails_elsewhere(values: Values) -> str:
    return f"The step also fails where it is defined{_at(values, ', at')}."


def unequal(
    step: Step,
    values: Values,
    numerals: Sequence[Numeral],
    difference: str | None,
    entry: Sequence[int] = (),
) -> str:
    """Two values that do not stand in their relation."""
    last = step.after if step.before else step.after.args[-1]
    a, b = map(_as_typed, (step.before or step.after.args[0], last), numerals)
    first, second = _names(step)
    if entry:
        first, second = f"entry `{list(entry)}` of {first}", f"that of {second}"
    apart = f" (they differ by `{difference}`)" if difference else ""
    return f"{_headline(step)} {_there(values, f'{first} is {a} and {second} is {b}{apart}')}"


def broken_link(step: Step, values: Values, place: int, numerals: Sequence[Numeral]) -> str:
    """Two neighbours in a line such as a = b = c, the first of which is at `place`."""
    a, b = map(_as_typed, step.after.args[place:], numerals)
    clause = f"expression {place + 1} in it is {a} and expression {place + 2} is {b}"
    return f"{_headline(step)} {_there(values, clause)}"


def false(step: Step, values: Values) -> str:
    """A statement or a comparison that fails, with no values to show."""
    return _headline(step) + (f" It fails{_at(values)}." if values else "")


def not_implied(step: Step, values: Values, backwards: bool) -> str:
    first, second = _names(step)
    if backwards:
        headline = f"Line {step.line} is not equivalent to {first}."
        if step.before_line == step.line:
            headline = f"The two sides of line {step.line} are not equivalent."
        return f"{headline} {_there(values, f'{second} is true and {first} is false')}"
    return f"{_headline(step)} {_there(values, f'{first} is true and {second} is false')}"


def notes(sentences: Sequence[str]) -> str:
    """What was taken as given and how the text was read, to follow a verdict."""
    return "".join(f" {sentence}" for sentence in sentences)


def index_range(condition: Node) -> str:
    low, index, high = condition.args
    extent = "the same range as in the sums" if high.look else f"the range from `{low}` to `{high}`"
    return f"The index `{index}` is taken to lie in {extent}."


def not_as_meant(line: int, values: Values) -> str:
    return f"Line {line} does not match the line before it{_at(values)}."


def new_factor(line: int, factor: str) -> str:
    return f"Line {line} has a factor `{factor}` that rearranging the line before does not give."


def misrounded(line: int, numeral: Node, value: Node, size: float) -> str:
    about = f"{abs(size):.{max(4, len(numeral.text))}g}"
    return f"Line {line} is false. `{numeral}` stands for `{value}`, which is about `{about}`."


def unknown_rounding(line: int) -> str:
    return (
        f"In line {line}, it is not clear which values were rounded. Before the ≈, add a step "
        "that shows each of them as a formula."
    )


def carried_rounding(line: int) -> str:
    return (
        f"In line {line}, a decimal is a little off. If you worked it out from rounded values, "
        "show that step."
    )


def too_few_digits(line: int) -> str:
    return f"In line {line}, rounding changes the value by more than a tenth. Keep more digits."


def rounded_given(line: int) -> str:
    return f"Line {line} is taken as given, so it needs exact values."


def in_doubt(question: str, failure: str) -> str:
    end = "" if question.endswith("?") else "."
    return f"{question}{end} As it is read now: {failure}"


def _shown(numeral: Numeral) -> str:
    text, is_exact = numeral
    return f"`{text}`" if is_exact else f"about `{text}`"


def _as_typed(side: Node, numeral: Numeral) -> str:
    """0.848, and not 106/125."""
    is_decimal = unsigned(side).kind == "number" and "." in str(side)
    if is_decimal:
        return f"`{side}`".replace("`-", "`−")
    if "." in str(side) and (found := re.fullmatch(r"(−?)([0-9]+)/([0-9]+)", numeral[0])):
        context = Context(prec=8)
        value = context.divide(int(found[2]), int(found[3]))
        return _shown((f"{found[1]}{value:f}", not context.flags[Inexact]))
    return _shown(numeral)


def _headline(step: Step) -> str:
    if step.before_line == step.line:
        return f"Line {step.line} is false."
    return f"Line {step.line} does not follow from line {step.before_line}."


def _names(step: Step) -> tuple[str, str]:
    if step.before_line == step.line and step.relation in ARROWS:
        return "the first statement", "the second"
    if step.before_line == step.line:
        return "the left side", "the right side"
    return f"line {step.before_line}", f"line {step.line}"


def _listed(values: Values) -> str:
    return ", ".join(f"`{name} = {value}`" for name, value in values.items())


def _at(values: Values, word: str = " at") -> str:
    return f"{word} {_listed(values)}" if values else ""


def _there(values: Values, clause: str) -> str:
    """A sentence that says where, if there is anything to say."""
    if values:
        return f"At {_listed(values)}, {clause}."
    return f"{clause[0].upper()}{clause[1:]}."
