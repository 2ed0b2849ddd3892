"""Homework as students type it is never called right when it is wrong, or wrong when it is right.

The cases in steps/reading.json and steps/homework.txt are model-written and model-labelled. In the
first, `truth` is what the writer meant, and `at_release` is the verdict of the last release.
A case is `owed_to_a_guess` if that verdict came from guessing what a letter or a sum means.
"""

import json
import re
from functools import cache
from pathlib import Path

import pytest

from lossproof import Ambiguous, check, derive
from lossproof.checker import _lemmas
from tests.lossproof import answering
from tests.lossproof.answering import leads_to
from tests.lossproof.samples import table

CASES = json.loads(Path(__file__).with_name("steps").joinpath("reading.json").read_text("utf-8"))
KINDS = sorted({case["kind"] for case in CASES})
outcome = cache(answering.outcome)


def right_verdict(case):
    return "proved" if case["truth"] else "refuted"


def of_kind(kind):
    return [case for case in CASES if case["kind"] == kind]


def question_in(message):
    """The question with its place, without the verdict on the present reading."""
    return re.split(" As it is read now| To answer", message)[0]


@pytest.mark.parametrize(
    ("text", "where", "status", "words"),
    [
        (
            "diff(c - y*log(c), c) = 1 - y*c = 0\n=> c = 1/y",
            "c > 0, y > 0",
            "refuted",
            "Line 1 is false",
        ),
        (
            r"\mathbb{E}[XY] = \mathbb{E}[X]\mathbb{E}[Y]",
            r"X \sim \text{any}",
            "asked",
            "is Y random? To answer, add to where: Y ~ any",
        ),
        (r"\nabla_x (x^\top A x) = 2Ax", r"x \in \mathbb{R}^d", "asked", "the shape of A?"),
        ("diff(x^2 + ax, x) = 2x", "", "asked", "is ax one name, or the product a*x?"),
    ],
)
def test_what_a_guess_once_proved_is_refuted_at_once_or_after_the_first_fix(
    text, where, status, words
):
    found = outcome(text, where)
    assert found.status == status
    assert words in found.message
    if status == "asked":
        assert outcome(found.fixes[0].text, found.fixes[0].where).status == "refuted"


@pytest.mark.parametrize("kind", KINDS)
def test_no_false_step_is_proved_and_no_true_one_refuted(kind):
    for case in of_kind(kind):
        status = outcome(case["text"], case["where"]).status
        if status == "proved" and case.get("proved_if_it_says_what_was_given"):
            assert check(case["text"], case["where"]).given
        else:
            assert status != ("refuted" if case["truth"] else "proved"), case


@pytest.mark.parametrize("kind", KINDS)
def test_a_right_verdict_of_the_release_is_kept_at_once_or_after_one_fix(kind):
    for case in of_kind(kind):
        if case["at_release"] == right_verdict(case) and not case.get("owed_to_a_guess"):
            assert leads_to(right_verdict(case), case["text"], case["where"], clicks=1), case


@pytest.mark.parametrize("kind", KINDS)
def test_every_fix_answers_its_question(kind):
    for case in of_kind(kind):
        before = outcome(case["text"], case["where"])
        for fix in before.fixes:
            after = outcome(fix.text, fix.where)
            assert question_in(after.message) != question_in(before.message), fix
            assert after.status != "refused" or after.fixes, fix


def test_four_in_five_pieces_of_homework_get_the_right_verdict_after_at_most_two_fixes():
    cases = of_kind("homework")
    right = [leads_to(right_verdict(case), case["text"], case["where"]) for case in cases]
    assert sum(right) >= 0.8 * len(cases) > 20


@pytest.mark.parametrize(("statuses", "text", "where"), table("homework") + table("spaces"))
def test_homework_gets_its_verdict_or_a_question_whose_first_fix_leads_there(statuses, text, where):
    for status in statuses.split():
        found = outcome(text, where)
        assert found.status == status, found.message
        if found.fixes:
            text, where = found.fixes[0].text, found.fixes[0].where


def test_a_question_names_every_letter_that_its_fix_holds_constant():
    found = outcome("d/dw (y - y_hat)^2 = 0")
    assert "how do y and y_hat depend on w?" in found.message
    assert [(fix.label, fix.where) for fix in found.fixes] == [
        ("None of them depends on w", "constant(y, y_hat)")
    ]


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("d/dx x^3 = 3x = 3", "x = 1"),
        ("log(a + b) = log a + log b => a + b = a*b", "a > 0, b > 0"),
        ("L(p) = p^3\nl(p) = 2 log p\nl'(p) = 2/p", "0 < p < 1"),
        (r"\frac{d}{dx} x^3 &= 3x \\ &= 3", "x = 1"),
        ("2p - 1 = 0\n=> 2p - 1 = 1 - 2p = 0  # signs\n=> p = 1/2", ""),
        ("2p = 1 => p = ±1/2", ""),
        ("2x > 4 => x > 1", ""),
    ],
)
def test_the_writer_decides_whether_a_valid_step_that_looks_like_a_slip_is_one(text, where):
    question = outcome(text, where)
    assert question.status == "asked"
    assert [outcome(fix.text, fix.where).status for fix in question.fixes] == ["refuted", "proved"]


def test_a_question_in_place_of_a_refutation_can_be_answered_with_the_refutation():
    *_, fix = outcome("log(a + b) = log a + log b\nso a + b = a*b", "a > 0, b > 0").fixes
    assert fix.label == "Check it as written"
    assert outcome(fix.text, fix.where).status == "refuted"


def test_a_result_that_was_proved_within_a_case_is_not_used_outside_it():
    lemma = derive("if x > 0 then log(x^2) = 2 log(x)")
    assert [str(part.node) for part in _lemmas([lemma])[0].assumptions] == ["x > 0"]
    assert not check("log(x^2) = 2 log(x)", using=[lemma])


def test_a_notebook_prints_each_fix_ready_to_paste():
    with pytest.raises(Ambiguous) as question:
        check(r"\E[XY] = Y\E[X]", "X ~ any", macros=r"\def\E{\mathbb{E}}")
    shown = question.value._render_traceback_()
    calls = [line for line in shown if line.startswith("check(")]
    assert shown[shown.index(calls[0]) - 1] == "# Y is random"
    assert [eval(call).status for call in calls] == ["refuted", "proved"]


def test_a_proof_says_what_it_took_as_given():
    verdict = check("r(c) = c^2 - 2c\nr'(c) = 2c - 2 = 0\n<=> c = 1")
    assert verdict.given == (
        "Line 1 defines r(c), and was not checked.",
        "In line 2, 2*c - 2 = 0 is taken as given; each later line has the same solutions.",
    )
    assert check("(c - 1)^2 = c^2 - 2c + 1").message == "Every step is proved."


@pytest.mark.parametrize("arrow", ["=>", ""])
def test_a_proof_by_contradiction_is_announced_by_the_writer_and_named_in_the_verdict(arrow):
    slip = check(f"sigmoid(f) > 1\n{arrow} 1 > 1 + e^(-f)")
    assert slip.status == "undecided"
    (fix,) = slip.fixes
    assert fix.text.startswith("suppose sigmoid(f) > 1")
    verdict = check(fix.text, fix.where)
    assert verdict.status == "proved"
    assert "Line 1 never holds, so the steps show only that it is false." in verdict.message
