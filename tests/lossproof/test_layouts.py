"""A solved problem keeps its verdict in every layout and spelling, and a slip is never proved."""

import random
import re
from dataclasses import replace

import pytest

from lossproof.render.typeset import latex
from lossproof.syntax.reading import parse, read
from tests.lossproof.answering import outcome
from tests.lossproof.samples import table
from tests.lossproof.test_homework import CASES

# An objective in C with the parameters A and B, its derivative, a step, and the minimizer.
PROBLEMS = [
    ("A*C - B*log(C)", "A - B/C", "A*C = B", "B/A"),
    ("-A*log(C) - B*log(1 - C)", "-A/C + B/(1 - C)", "B*C = A - A*C", "A/(A + B)"),
    ("A*(1 - C)^2 + B*C^2", "2*B*C - 2*A*(1 - C)", "(A + B)*C = A", "A/(A + B)"),
]
PARTS = ("risk", "slope", "step", "best")
LAYOUTS = [
    "{derivative} = {slope} = 0 ⏎ => {step} ⏎ => {c} = {best}",
    "{derivative} ⏎ = {slope} ⏎ = 0 ⏎ <=> {step} ⏎ <=> {c} = {best}",
    "0 = {derivative} = {slope} ⏎ {step} ⏎ {c} = {best}",
    "{derivative} = {slope} =! 0 -> {step} -> {hat} = {best}",
    "{derivative} = 0 ⏎ {slope} = 0 ⏎ {step} ⏎ {c} = {best}",
    "{derivative} = {slope} ⏎ {slope} = 0 ⏎ {step} ⏎ {c} = {best}",
    "{derivative} = {slope} ⏎ {step} ⏎ {hat} = {best}",
    "r({c}) = {risk} ⏎ r'({c}) = {slope} = 0 ⏎ {step} ⏎ {c} = {best}",
    "r({c}) = {risk} ⏎ r'({c}) = {slope} ⏎ r'({c}) = 0 <=> {step} <=> {c} = {best}",
    "L = {risk} ⏎ {quotient} = {slope} ⏎ {quotient} = 0 ⏎ => {step} ⏎ => {hat} = {best}",
]
# None of them has a convention of its own.
LETTERS = [*"abcmpqstuvwxyz", "alpha", "eta", "lambda", "mu", "theta"]
_SIGN = re.compile(
    r"(\\(?:text|begin|end)\{.*?\}|\\.|_[+-]|\^\*|\de-)|\s*(<=>|=>|->|=!|[<>!:~&]=|\+-|[-+*/=<>(),])[^\S\n]*"
)


def respaced(text, chance):
    """With random spaces, or none, around each operator and bracket."""

    def spaced(sign):
        before, after = (" " * chance.randrange(3) for _ in range(2))
        return sign[1] or "\n" * sign[0].count("\n") + before + sign[2] + after

    return _SIGN.sub(spaced, text)


def solution(layout, chance, in_latex, slips=()):
    """The text and `where`, with random letters. In the parts named by `slips`, B is doubled."""
    letters = dict(zip("ABC", chance.sample(LETTERS, 3), strict=True))

    def typed(formula):
        formula = re.sub("[ABC]", lambda letter: letters[letter[0]], formula)
        return latex(parse(formula, letters.values())) if in_latex else formula

    parts = {
        name: typed(formula.replace("B", "(2*B)") if name in slips else formula)
        for name, formula in zip(PARTS, chance.choice(PROBLEMS), strict=True)
    }
    c, risk = typed("C"), parts["risk"]
    if in_latex:
        signs = {"=!": r"\overset{{!}}{{=}}", "<=>": r"\iff", "=>": r"\Rightarrow", "⏎": r"\\"}
        layout = re.sub("=!|<=>|=>|⏎", lambda sign: signs[sign[0]], layout)
        parts |= {"derivative": rf"\frac{{d}}{{d{c}}}\left[{risk}\right]", "hat": rf"\hat {c}"}
        parts["quotient"] = rf"\frac{{\partial L}}{{\partial {c}}}"
    else:
        parts["derivative"] = chance.choice([f"diff({risk}, {c})", f"d/d{c} ({risk})"])
        parts |= {"hat": f"{c}_hat", "quotient": f"dL/d{c}"}
    text = layout.replace(" ⏎ ", "\n").format(c=c, **parts)
    return respaced(text, chance), ", ".join(map(typed, ("A > 0", "B > 0", "0 < C < 1")))


@pytest.mark.parametrize("in_latex", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_solution_is_proved_whatever_its_letters_spacing_and_spelling(layout, in_latex):
    chance = random.Random(f"{layout}{in_latex}")
    for _ in range(2):
        text, where = solution(layout, chance, in_latex)
        assert outcome(text, where).status == "proved", text


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_slip_in_any_line_is_never_proved_even_if_the_later_lines_follow_from_it(layout):
    chance, statuses = random.Random(layout), []
    for slips in [*((part,) for part in PARTS), PARTS[1:], PARTS[2:]]:
        text, where = solution(layout, chance, chance.random() < 0.5, slips)
        statuses.append(outcome(text, where).status)
        assert statuses[-1] in ("refuted", "asked"), text
    assert statuses.count("refuted") >= 4


def reading(text, where):
    """All that decides the verdict."""
    try:
        problem = read(text, where)
    except ValueError as error:
        return type(error), len(error.fixes)
    doubts = [(doubt.line, len(doubt.fixes)) for doubt in problem.notes.doubts]
    lines = tuple(replace(line, reason=line.reason.replace(" ", "")) for line in problem.lines)
    return replace(problem, lines=lines), problem.notes.ranges, doubts


def test_spacing_does_not_change_how_homework_is_read():
    chance = random.Random(0)
    cases = [(case["text"], case["where"]) for case in CASES]
    for text, where in cases + [row[1:] for row in table("homework")]:
        spaced = respaced(text, chance), respaced(where, chance)
        assert reading(*spaced) == reading(text, where), spaced
