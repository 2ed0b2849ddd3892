"""Marking a derivation: right work in any layout is correct, and nothing else is."""

import pytest

from lossproof.tasks import Task, show_that


def task(solution, where="", **options):
    return Task(show_that("", solution.replace(";", "\n"), where, **options))


SOFTPLUS = task("diff(log(1 + e^f), f); = e^f/(1 + e^f); = sigmoid(f)")
PRODUCT = task("diff(c*log(c), c); = log(c) + c*(1/c); = log(c) + 1", "c > 0")
MIRROR = task("log(1 + e^-f); = log(e^-f*(e^f + 1)); = -f + log(1 + e^f)")
BEST = task(
    "diff(L, c) = 0; <=> -eta/c + (1 - eta)/(1 - c) = 0; <=> c = eta",
    "0 < c < 1, 0 < eta < 1, L := -eta*log(c) - (1 - eta)*log(1 - c)",
)
MEAN = task(
    "sum(theta - y[i], i, 1, n) = 0; <=> n*theta - S = 0; <=> theta = S/n",
    "S := sum(y[i], i, 1, n)",
)
TOTAL = task("sum(theta/n, i, 1, n); = n*(theta/n); = theta")
ROOTS = task("3a^2 - 3 = 0; <=> a^2 = 1; <=> a = 1 or a = -1")
SQUARE = task("a^2 + b^2; = (a - b)^2 + 2a*b; >= 2a*b")
POSITIVE = task("diff(sigmoid(f), f); = e^-f/(1 + e^-f)^2; > 0")
FOLLOWS = task("log(a) - log(b) > 0; => log(a/b) > 0; => a > b", "a > 0, b > 0")
CURVATURE = task("diff(diff(c^4, c), c); = diff(4c^3, c); = 12c^2")
BOUND = task("t - 1 - log(t) + t^2; >= t - 1 - (t - 1) + t^2; >= 0", "t > 0")
LAGRANGE = task("diff(log(p), p) = k; <=> 1/p = k; <=> k*p = 1; <=> p = 1/k", "p > 0, k > 0")
SLOPE = "-eta/c + (1 - eta)/(1 - c)"


def mark(task, lines):
    return task.check(lines.replace(";", "\n"))


@pytest.mark.parametrize(
    ("task", "lines"),
    [
        (SOFTPLUS, "= e^f/(1 + e^f); = sigmoid(f)"),
        (SOFTPLUS, "e^f/(1 + e^f); = sigmoid(f)"),
        (SOFTPLUS, "diff(log(1 + e^f), f) = exp(f)/(exp(f) + 1) = 1/(1 + e^-f)."),
        (SOFTPLUS, "diff(log(1 + e^f), f) =; e^f/(1 + e^f) =; sigmoid(f)"),
        (SOFTPLUS, "diff(log(1 + e^f), f); e^f/(1 + e^f); sigmoid(f)"),
        (SOFTPLUS, "# chain rule;; = diff(1 + e^f, f)/(1 + e^f)  # a = b;; = sigmoid(f)"),
        (SOFTPLUS, "sigmoid(f); = e^f/(1 + e^f); = diff(log(1 + e^f), f)"),
        (SOFTPLUS, "LHS = e^f/(1 + e^f); RHS = 1/(1 + e^-f) = e^f/(e^f + 1)"),
        (SOFTPLUS, "diff(log(1 + e^f), f); = e^f/(1 + e^f); sigmoid(f); = e^f/(e^f + 1)"),
        (SOFTPLUS, "diff(1 + e^f, f) = e^f; LHS = e^f/(1 + e^f); => LHS = sigmoid(f)"),
        (SOFTPLUS, "LHS = RHS; <=> e^f/(1 + e^f) = sigmoid(f)"),
        (SOFTPLUS, "LHS - RHS; = e^f/(1 + e^f) - 1/(1 + e^-f); = 0"),
        (
            SOFTPLUS,
            r"$$\begin{aligned} \frac{d}{df} \log(1 + e^{f}) &= \frac{e^f}{1 + e^f} \\"
            r" &= \sigma(f) \end{aligned}$$",
        ),
        (SOFTPLUS, "1. LHS = e^f/(1 + e^f); 2. so LHS = sigmoid(f). QED"),
        (CURVATURE, "diff(c^4, c) = 4c^3; diff(4c^3, c) = 12c^2"),
        (BOUND, "log(t) <= t - 1; LHS >= 0"),
        (PRODUCT, "= 1*log(c) + c/c; = 1 + log(c)"),
        (MIRROR, "= log((e^f + 1)/e^f); = log(e^f + 1) - f"),
        (BEST, f"<=> {SLOPE} = 0; <=> eta = c"),
        (BEST, f"diff(L, c) = {SLOPE} = 0; <=> c = eta"),
        (BEST, f"diff(L, c); = {SLOPE}; = (c - eta)/(c*(1 - c)); = 0; <=> c = eta"),
        (BEST, f"diff(L, c) = {SLOPE}; {SLOPE} = 0; eta*(1 - c) = (1 - eta)*c; c = eta"),
        (BEST, f"0 = diff(L, c) = {SLOPE}; c = eta"),
        (BEST, f"c = eta; <=> {SLOPE} = 0; <=> diff(L, c) = 0"),
        (BEST, f"diff(L, c) = 0 => {SLOPE} = 0 => c = eta; c = eta => diff(L, c) = 0"),
        (BEST, r"\iff \frac{\eta}{c} = \frac{1 - \eta}{1 - c} \\ \iff c = \eta"),
        (BEST, f"<=> {SLOPE} = 0; c*(1 - c) > 0; <=> c = eta; diff(diff(L, c), c) > 0"),
        (BEST, f"<=> diff(-eta*log(c), c) = -(1 - eta)/(1 - c); <=> {SLOPE} = 0; <=> c = eta"),
        (BEST, "<=> -eta/c +; (1 - eta)/(1 - c) = 0; <=> c = eta"),
        (LAGRANGE, "diff(log(p), p) = k; diff(log(p), p) = 1/p = k; k*p = 1; p = 1/k"),
        (MIRROR, "= log(e^-f; *(e^f + 1)); = log(e^f + 1); - f"),
        (MEAN, "<=> n*theta = sum(y[j], j, 1, n); <=> theta = sum(y[j], j, 1, n)/n"),
        (MEAN, r"\iff n\theta = \sum_i y_i \\ \iff \hat\theta = \bar y"),
        (ROOTS, "<=> a² = 1; <=> a* = ±1"),
        (SOFTPLUS, r"= \frac{e^f}{1 + e^f} \quad \text{(chain rule)}; = \sigma(f) % done"),
        (task("(x_1 + 1)^2 - 1; = x_1^2 + 2x_1; = x_1*(x_1 + 2)"), "= x1^2 + 2x₁; = RHS"),
        (SOFTPLUS, "= e^f/(1 + e^f)  (chain rule); = RHS"),
        (TOTAL, "= n*theta/n; = theta"),
        (ROOTS, "<=> (a - 1)*(a + 1) = 0; <=> a in {-1, 1}"),
        (ROOTS, "<=> a^2 - 1 = 0; <=> a = -1 or a = 1"),
        (SQUARE, "2a*b <= 2a*b + (a - b)^2 = a^2 + b^2"),
        (SQUARE, "a^2 + b^2 - 2a*b = (a - b)^2 >= 0"),
        (POSITIVE, "= sigmoid(f)*(1 - sigmoid(f)); > 0"),
        (FOLLOWS, "<=> log(a/b) > 0; <=> a/b > 1; <=> b < a"),
    ],
)
def test_right_work_is_correct_in_any_layout(task, lines):
    assert (feedback := mark(task, lines)), feedback


@pytest.mark.parametrize(
    ("task", "lines"),
    [
        (SOFTPLUS, "= sigmoid(f)"),
        (SOFTPLUS, "sigmoid(f) = diff(log(1 + e^f), f)"),
        (SOFTPLUS, "= diff(log(exp(f) + 1), f); = 1/(1 + e^-f); = sigmoid(f)"),
        (SOFTPLUS, "= sigmoid(f) + 0; = 1*sigmoid(f); = -(-sigmoid(f)); = sigmoid(f)^1"),
        (SOFTPLUS, "= sigmoid(f) + f - f; = 2*sigmoid(f) - sigmoid(f); = sigmoid(f)"),
        (SOFTPLUS, "= sigmoid(f)*(1 + f^2)/(1 + f^2); = log(e^sigmoid(f)); = sigmoid(f)"),
        (SOFTPLUS, "= sigmoid(f)*(sin(f)^2 + cos(f)^2); = sigmoid(f)"),
        (SOFTPLUS, "= diff(log(e^f*(1 + e^-f)), f); = sigmoid(f)"),
        (SOFTPLUS, "= (LHS + RHS)/2; = RHS"),
        (SOFTPLUS, "(f + 1)^2 = f^2 + 2f + 1; LHS = RHS"),
        (SOFTPLUS, "LHS = RHS; <=> (f + 1)^2 = f^2 + 2f + 1; <=> 0 = 0"),
        (SOFTPLUS, "LHS - RHS = RHS - RHS = 0"),
        (MIRROR, "= -f + log(1 + e^f) + log(6) - log(2) - log(3); = log(1 + e^f) - f"),
        (PRODUCT, "= log(c) + 1 + c - c; = log(c) + 1"),
        (BEST, "<=> diff(-eta*log(c) - (1 - eta)*log(1 - c), c) = 0; <=> c = eta"),
        (BEST, "<=> 2*diff(L, c) = 0; <=> c - eta = 0; <=> 3c = 3eta; <=> c = eta"),
        (BEST, "<=> log(c) = log(eta); <=> c = eta and 1 = 1; <=> c = eta"),
        (BOUND, "log(t) < log(t) + t; LHS >= 0"),
        (CURVATURE, "c^4 = c^4 + c - c; LHS = RHS"),
        (POSITIVE, "> diff(sigmoid(f), f)/2; > 0"),
    ],
)
def test_a_jump_is_asked_for_a_step_however_it_is_padded(task, lines):
    feedback = mark(task, lines)
    assert feedback.correct is False and "Add a step" in feedback.message, feedback


@pytest.mark.parametrize(
    ("task", "lines", "line"),
    [
        (SOFTPLUS, "diff(log(1 + e^f), f); = 1/(1 + e^f); = e^f; = sigmoid(f)", 2),
        (SOFTPLUS, "= e^f/(1 + e^f); = sigmoid(f); = 1 - sigmoid(f)", 3),
        (SOFTPLUS, "f = 0; LHS = 1/2 = RHS", 1),
        (SOFTPLUS, "given f = 0; LHS = 1/2 = RHS", 1),
        (SOFTPLUS, "# aside; e^f = 1; => e^f/(1 + e^f) = 1/2", 2),
        (BEST, "diff(L, c) = eta/c - (1 - eta)/(1 - c) = 0; <=> c = eta", 1),
        (BEST, "diff(L, c); = c - eta; = 0; <=> c = eta", 2),
        (BEST, "eta = 1/2; <=> 2eta = 1", 1),
        (MEAN, "sum(theta - y[i], i, 1, n) = 0; <=> theta - S = 0; <=> theta = S", 2),
        (ROOTS, "<=> a^2 = 1; <=> a = 1", 2),
        (SQUARE, "= (a - b)^2 + 2a*b; > 2a*b", 2),
    ],
)
def test_the_first_wrong_line_is_named_with_a_counterexample(task, lines, line):
    feedback = mark(task, lines)
    assert (feedback.correct, feedback.line) == (False, line), feedback
    assert feedback.counterexample and f"Line {line}" in feedback.message


@pytest.mark.parametrize(
    ("task", "lines", "words"),
    [
        (SOFTPLUS, "", "Begin with diff(log(1 + e^f), f)"),
        (SOFTPLUS, "1 = 1", "Begin with"),
        (SOFTPLUS, "diff(log(1 + e^f), f)", "Begin with"),
        (SOFTPLUS, "LHS; = e^f/(1 + e^f)", "from line 2 to the goal, sigmoid(f)"),
        (SOFTPLUS, "LHS = e^f/(1 + e^f); RHS = 1 - sigmoid(-f)", "from line 1 to line 2"),
        (SOFTPLUS, "RHS; = e^f/(1 + e^f)", "from the start"),
        (BEST, f"=> {SLOPE} = 0; => c = eta", "one direction"),
        (FOLLOWS, "a > b; => a/b > 1; => log(a) - log(b) > 0", "from the goal to the start"),
        (POSITIVE, "= e^-f/(1 + e^-f)^2; >= 0", "strict"),
        (SQUARE, ">= 0; 2a*b <= 2*abs(a*b)", "Still missing"),
    ],
)
def test_it_says_what_is_still_missing(task, lines, words):
    feedback = mark(task, lines)
    assert (feedback.correct, feedback.line) == (False, None) and words in feedback.message


@pytest.mark.parametrize(
    "lines",
    [
        "u = 1 + e^f; LHS = e^f/u = RHS",
        "u := 1 + e^f",
        r"LHS = \frac{1}{2} \text{ for } f = 0; = RHS",
        "LHS = e^f/(1 + e^f)*f/abs(f), f > 0; = RHS",
        "sigmoid(x) := 0; LHS = e^f/(1 + e^f) = RHS",
        "LHS = h'(f) = RHS",
        "= e^f/(1 + ; = sigmoid(f)",
        "= f;" * 50,
    ],
)
def test_a_text_that_defines_or_assumes_is_not_marked(lines):
    feedback = mark(SOFTPLUS, lines)
    assert feedback.correct is None and all(not fix.where for fix in feedback.fixes), feedback


def test_words_before_a_colon_are_a_remark():
    assert mark(SOFTPLUS, "By the chain rule:; = e^f/(1 + e^f); = RHS").correct
    assert mark(SOFTPLUS, "By the chain rule:; = 1/(1 + e^f); = RHS").correct is False


def test_an_undecided_step_is_not_checked_yet_unless_a_later_one_is_wrong():
    a, b, ab = (f"sum({term}, i, 1, n)" for term in ("a[i]^2", "b[i]^2", "a[i]*b[i]"))
    schwarz = task(f"{ab}^2; <= {a}*{b}; <= ({a} + {b})^2")
    feedback = schwarz.check(schwarz.answer)
    assert (feedback.correct, feedback.line) == (None, 2)
    assert repr(feedback).startswith("Not checked yet.")
    assert schwarz.check(schwarz.answer + "\n= 0").line == 4


def test_a_lecturer_can_ask_for_more_steps():
    longer = task(BEST.answer, BEST.problem.steps[0].where, min_steps=2)
    assert "another step" in mark(longer, f"<=> {SLOPE} = 0; <=> 0 = {SLOPE}; <=> c = eta").message
    assert mark(longer, f"<=> {SLOPE} = 0; <=> eta*(1 - c) = c*(1 - eta); <=> c = eta")


def test_a_fix_repairs_its_own_line_and_none_changes_the_assumptions():
    fixes = mark(SOFTPLUS, "LHS; = e^f/(1 + e^f); = 1/2e^f*2/(1 + e^f); = RHS").fixes
    assert len(fixes) == 2 and not any(fix.where for fix in fixes)
    assert [SOFTPLUS.check(fix.text).correct for fix in fixes] == [True, False]
    undefined = mark(SOFTPLUS, "= e^f/(1 + e^f)*f/f; = RHS")
    assert undefined.correct is False and not undefined.fixes
    assert "assumption" not in undefined.message
