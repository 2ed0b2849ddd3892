"""Limits, minimizers, indicators, forall, lemmas and the small functions."""

import pytest

from lossproof import check, derive, worker
from lossproof.judge import judge
from lossproof.kernel.functions import FUNCTIONS
from lossproof.kernel.meaning import Meaning
from lossproof.kernel.terms import Unknown
from lossproof.render.typeset import latex
from lossproof.syntax import tree
from lossproof.syntax.reading import parse, read

UNIT = "0 < c < 1, 0 < eta < 1"
RISK = "-eta*log(c) - (1 - eta)*log(1 - c)"
TOTALS = "sum(p[k], k, 1, g) = 1, sum(q[k], k, 1, g) = 1"
POSITIVE = f"p[k] > 0, q[k] > 0, {TOTALS}"
ZEROS = f"p[k] >= 0, q[k] >= 0, q[k] > 0 or p[k] = 0, {TOTALS}, 0*log(0) = 0"
CROSS, ENTROPY = "-sum(p[k]*log(q[k]), k, 1, g)", "-sum(p[k]*log(p[k]), k, 1, g)"

PROVED = [
    ("limit(c*log(c), c, 0+) = 0", ""),
    ("limit(log(1 + e^f) - f, f, oo) = 0", ""),
    ("limit(logit(p), p, 0+) = -oo", ""),
    ("limit(-log(sigmoid(f)), f, -oo)\n= limit(log(1 + e^(-f)), f, -oo)\n= oo", ""),
    ("limit((1 + x/n)^n, n, oo) = e^x", ""),
    ("limit((1 - cos(x))/x^2, x, 0) = 1/2", ""),
    ("limit(sqrt(x^2 + x) - x, x, oo) = 1/2", ""),
    ("limit(e^(f[j]/T)/sum(e^(f[k]/T), k, 1, g), T, oo) = 1/g", ""),
    ("limit((h(x + t) - h(x))/t, t, 0) = h'(x)", "smooth(h)"),
    (f"argmin({RISK}, c) = eta", UNIT),
    ("sigmoid(argmin(log(1 + e^f) - eta*f, f)) = eta", "0 < eta < 1"),
    ("argmin(eta*max(0, 1 - f) + (1 - eta)*max(0, 1 + f), f) = 1", "1/2 < eta < 1"),
    ("argmin(sum((y[i] - c)^2, i, 1, n), c) = sum(y[i], i, 1, n)/n", ""),
    ("argmin(norm(b - v)^2, b) = v", "b in R^d, v in R^d"),
    (f"argmin({CROSS}, q)[j] = p[j]", f"{POSITIVE}, 1 <= j <= g"),
    (f"{CROSS} >= {ENTROPY}", ZEROS),
    (f"{CROSS} = {ENTROPY}\n<=> forall(q[k] = p[k], k, 1, g)", ZEROS),
    (f"{ENTROPY} <= log(g)", "p[k] >= 0, sum(p[k], k, 1, g) = 1, 0*log(0) = 0"),
    ("sum(ind(y = k)*log(p[k]), k, 1, g) = log(p[y])", "p[k] > 0, 1 <= y <= g"),
    (f"{ENTROPY} >= 0", "p[k] >= 0, sum(p[k], k, 1, g) = 1, 0*log(0) = 0"),
    ("sum(u[i]*e^m[i], i, 1, n) > 0", "u[i] >= 0, sum(u[i], i, 1, n) > 0"),
    ("E[h(x)] >= h(E[x])", "x ~ any, smooth(h), h''(t) >= 0"),
    ("ind(f > 0) + ind(f <= 0) = 1", ""),
    ("forall(a[j] = b[j], j, 1, g)\n=> sum(a[j] - b[j], j, 1, g) = 0", ""),
    ("sum(x[i], i, 1, n) > 0", "forall(x[i] > 0, i, 1, n)"),
    ("p[y[1]] = p[2]", "y[1] = 2"),
    ("log(8, 2) = 3", ""),
    ("log(7/3) ≈ 0.847", ""),
    ("binomial(n, 2) = n*(n - 1)/2", "n >= 2"),
    ("binomial(2, 5) = 0", ""),
    ("arctan(1) = pi/4", "constant(pi)"),
    ("sum(1, i, 1, n) = n", "n >= 0"),
    ("sum(sum(x[j], j, 1, i), i, 1, n) > 0", "x[i] > 0"),
    ("sqrt(1 + 1e-700) > 1", ""),
    ("1/(exp(x/997) + exp(x/991) + exp(x/983)) + 1/(1 + exp(x)) > 0", ""),
    ("diff(-log(c), c) = 0\n<=> -1/c = 0\n=> 1 = 0", "0 < c < 1"),
    ("suppose eta/c = 0\n=> eta = 0", UNIT),
]
# Each with what its message must say.
REFUTED = [
    ("limit(abs(x)/x, x, 0) = 1", "", "From the right the limit is 1, and from the left it is −1"),
    ("limit(a/(a + x), x, 0+) = 1", "a >= 0", "At a = 0,"),
    ("limit(c*log(c), c, 0) = 0  # as written", "", "one side only"),
    ("limit(1/x, x, 0+) = 0", "", "The limit is ∞"),
    ("argmin(c^3 - 3c, c) = 1", "", "The point c = −"),
    ("argmin((c^2 - 1)^2, c) = 1", "", "c = −1 gives 0, as the stated value does"),
    ("argmin((c - 2)^2, c) = 2", "0 < c < 1", "outside the range"),
    ("p*log(q) <= 0", "0 <= p <= 1, 0 <= q <= 1, 0*log(0) = 0", "q = 0"),
    ("sum(x[i], i, 1, n) > 0\n=> forall(x[i] > 0, i, 1, n)", "", "line 1 is true and line 2 is"),
    ("log(7/3) ≈ 0.848", "", "about 0.8473 and the right side is 0.848"),
    ("sum(1, i, 1, n) = 1", "n in {0, 1}", "At n = 0,"),
    ("k > 0 => k >= 1", "p[k] > 0", "At k = 1/2, the"),
    ("1 - sigmoid(500) = 0", "", "about 7.125e-218"),
    ("log(a*b)\n= log(a) + log(b)", "", "holds wherever it is defined"),
    ("log(x - 1)\n= 3*log(x - 1)", "", "also fails where it is defined"),
]
FALSE = [
    *((text, where) for text, where, _ in REFUTED),
    ("diff(ind(x > 0), x) = 0", ""),
    ("ind(x > 0) <= 0", "0 <= x <= 1"),
    ("p[j] <= 1", "p[k] > -1, sum(p[k], k, 1, g) = 1, 1 <= j <= g"),
    ("p[j] <= 1", "p[k] > 0, sum(p[k], k, 1, g) = 1, j >= 1"),
    ("p[j] < 1", "p[k] > 0, sum(p[k], k, 1, g) = 1, 1 <= j <= g"),
    ("sum(u[i]*e^m[i], i, 1, n) > 0", "sum(u[i], i, 1, n) > 0"),
    ("E[h(x)] > h(E[x])", "x ~ any, smooth(h), h''(t) > 0"),
    ("E[h(x)] >= h(E[x])", "x ~ any, smooth(h), h'(t) >= 0"),
    ("limit(sin(x), x, oo) = 0", ""),
    ("limit(h(x), x, 0) = h(0)", "h(x) > 0"),
    ("limit(c^a*log(c), c, 0+) = 0", "a >= 0"),
    ("limit(a*x, x, oo) = oo", "a >= 0"),
    ("limit(1/x, x, 0) = limit(1/x, x, 0)", ""),
    ("limit(log(1 + e^f) - f, f, -oo) = 0", ""),
    ("argmin(a*c^2, c) = 0", "a >= 0"),
    ("argmin(c, c) = 0", "c > 0"),
    ("argmax(c^2, c) = 0", ""),
    ("argmin(b[1]^2, b)[1] = 0", "b in R^2"),
    ("argmin(q[1]^2, q)[1] = 0", "q[k] >= 0, sum(q[k], k, 1, 3) = 1"),
    ("argmin(sum(w[k]*q[k]^2, k, 1, g), q)[j] = 0", "w[k] >= 0, 1 <= j <= g"),
    ("sum(ind(y = k), k, 1, g) = 1", "y >= 1"),
    ("forall(a[j] > 0, j, 2, g) => sum(a[j], j, 1, g) > 0", ""),
    ("sum(p[k]*log(p[k]/q[k]), k, 1, g) >= 0", "p[k] > 0, q[k] > 0, sum(p[k], k, 1, g) = 1"),
]


@pytest.mark.parametrize(("text", "where"), PROVED)
def test_true_steps_are_proved(text, where):
    assert check(text, where).message.startswith("Every step is proved.")


@pytest.mark.parametrize(("text", "where", "reason"), REFUTED)
def test_a_refutation_gives_its_reason(text, where, reason):
    verdict = check(text, where)
    assert verdict.status == "refuted"
    assert reason in verdict.message


@pytest.mark.parametrize(("text", "where"), FALSE)
def test_the_kernel_alone_proves_no_false_step(text, where):
    assert worker.run(judge, read(text, where), 1_000).status == "undecided"


def test_nothing_is_proved_from_a_slip_that_never_holds():
    verdict = check("diff(-eta*log(c) + (1 - eta)*log(1 - c), c) = 0\n=> c = 42", UNIT)
    assert verdict.status == "undecided"
    assert "Line 1 never holds, so anything follows" in verdict.message


def test_a_counterexample_has_no_member_outside_the_sum():
    point = check("sum(x[i], i, 2, 3) > 1", "x[i] > 0").counterexample
    assert point.keys() == {"x[2]", "x[3]"}


def unaided(text, where, lemma):
    problem = check(text, where, using=[lemma])._problem
    return worker.run(judge, problem, 1_000).status


def test_a_lemma_proves_a_step_about_other_terms_that_is_out_of_reach_without_it():
    lemma = derive("""
        w^4 + x^4 + y^4 + z^4
        = (w^2 - x^2)^2 + (y^2 - z^2)^2 + 2*(w*x - y*z)^2 + 4w*x*y*z
        >= 4w*x*y*z
    """)
    claim = "a^4 + b^4 + c^4 + sin(d)^4 >= 4a*b*c*sin(d)"
    assert worker.run(judge, read(claim), 1_000).status == "undecided"
    assert unaided(claim, "", lemma) == "proved"


def test_a_lemma_is_used_only_where_its_assumptions_hold():
    lemma = derive("arctan(x)\n<= x", "x >= 0")
    claim = "sum(arctan(a[k]), k, 1, n) <= sum(a[k], k, 1, n)"
    assert unaided(claim, "a[k] > 0", lemma) == "proved"
    assert unaided(claim, "", lemma) == "undecided"
    assert unaided("arctan(x) <= x", "", lemma) == "undecided"


def test_a_lemma_about_whole_numbers_is_not_used_for_others():
    lemma = derive("n > 0 => n >= 1", "n in Z")
    assert unaided("x > 0 => x >= 1", "", lemma) == "undecided"
    assert unaided("n > 0 => n >= 1", "", lemma) == "undecided"


def test_each_function_has_a_record_and_a_typeset_form():
    lowered = {"diag", "norm", "softmax"}
    assert FUNCTIONS.keys() == tree.FUNCTIONS.keys() - lowered
    for name in FUNCTIONS:
        call = parse(f"{name}(x, z)" if name in ("max", "min", "binomial") else f"{name}(x)")
        assert parse(latex(call) + r"\,") == (parse("e^x") if name == "exp" else call)


@pytest.mark.parametrize("kind", ["integral", "call", "compare"])
def test_a_node_without_a_rule_raises(kind):
    with pytest.raises(Unknown):
        Meaning().term(tree.Node(kind, "erf", (tree.Node("name", "x"),)))
