"""Calculations by hand, with values that `math` rounds."""

import math
import random

import pytest

from lossproof import check, derive
from tests.lossproof.answering import leads_to, outcome

# A formula, the same with a place for each rounded value, and those values.
CALCULATIONS = [
    ("-(ln({p}) + ln({q}))/2", "({} + {})/2", lambda p, q: (-math.log(p), -math.log(q))),
    (
        "-{p}*log2({p}) - {q}*log2({q})",
        "{p}*{} + {q}*{}",
        lambda p, q: (-math.log2(p), -math.log2(q)),
    ),
    ("sigmoid({p})", "1/(1 + {})", lambda p, q: (math.exp(-p),)),
    (
        "e^{p}/(e^{q} + 1)",
        "{}/{}",
        lambda p, q: (math.exp(p), math.exp(q) + 1),
    ),
    ("x*ln({p}) + ln({q})", "-{}*x - {}", lambda p, q: (-math.log(p), -math.log(q))),
]


def examples(calculation, count=4):
    """Each left side with a function that writes the right side, and the rounded values."""
    left, right, values = calculation
    chance = random.Random(left)
    for _ in range(count):
        p, q = chance.sample([0.15, 0.2, 0.3, 0.35, 0.6, 0.7, 0.8, 0.9], 2)

        def written(rounded, p=p, q=q):
            return right.format(*(f"{x:.3f}" for x in rounded), p=p, q=q)

        yield left.format(p=p, q=q), written, [round(x, 3) for x in values(p, q)]


@pytest.mark.parametrize("calculation", CALCULATIONS, ids=lambda c: c[0])
def test_correctly_rounded_values_are_proved_and_an_equals_sign_is_asked_about(calculation):
    for left, written, values in examples(calculation):
        assert check(f"{left} ≈ {written(values)}")
        assert outcome(f"{left} = {written(values)}").status == "asked"
        assert leads_to("proved", f"{left} = {written(values)}", clicks=1)


@pytest.mark.parametrize("calculation", CALCULATIONS, ids=lambda c: c[0])
@pytest.mark.parametrize("error", [-0.001, 0.001, 0.09])
def test_a_value_with_one_wrong_digit_is_named(calculation, error):
    for left, written, values in examples(calculation, 2):
        for place, value in enumerate(values):
            wrong = [*values[:place], value + error, *values[place + 1 :]]
            verdict = check(f"{left} ≈ {written(wrong)}")
            assert verdict.status == "refuted"
            assert f"{value + error:.3f} stands for" in verdict.message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("ln 6 ≈ 0.694 + 1.098", "not clear which values were rounded"),
        ("e^0.5 ≈ 1 + 0.5 + 0.125", "not clear which values were rounded"),
        ("1/(1 - sigmoid(5)) ≈ 1/(1 - 0.99) = 100", "Keep more digits"),
        ("z ≈ 0.693 + 1.099 => 2z ≈ 3.58", "needs exact values"),
    ],
)
def test_what_rounding_does_not_settle_is_undecided(text, words):
    verdict = check(text)
    assert verdict.status == "undecided"
    assert words in verdict.message


def test_a_result_from_rounded_values_gets_the_right_digits_as_a_fix():
    right, as_written = outcome("ln 2 ≈ 0.69\n200 ln 2 ≈ 138").fixes
    assert right.text.endswith(f"≈ {200 * math.log(2):.0f}")
    assert outcome(as_written.text).status == "refuted"


def test_a_rounded_calculation_proves_no_exact_one_as_a_lemma():
    lemma = derive("ln 2 + ln 3 ≈ 0.693 + 1.099 = 1.792")
    assert check("ln 6 = 224/125", using=[lemma]).status == "refuted"
    assert check("ln 6 = ln 2 + ln 3", using=[lemma])
    tie = derive("sigmoid(0.004) ≈ 0.50 > 0.5")
    assert check("x = x", using=[lemma, tie]).lemmas == ()
