"""Limits, minimizers, expectations, functions and arrays: how they are read, shown and offered."""

import random
import re

import pytest

from lossproof import Derivation, check, derive
from lossproof.render.typeset import latex
from lossproof.syntax.reading import parse, read
from tests.lossproof.test_reading import damaged

NEW = [
    ("limit(c*log(c), c, 0+) = 0", ""),
    ("limit(log(1 + e^f) - f, f, oo)\n= limit(x, x, 1-) + x\n= -oo", ""),
    ("argmin(-eta*log(c) - log(1 - c), c) + 1 = eta", "0 < c < 1, 0 < eta < 1"),
    ("argmax(sum(p[k]*log(q[k]), k, 1, g), q)[j] = p[j]", "p[k] > 0, q[k] > 0, 1 <= j <= g"),
    ("E[y*log(c)]\n= eta*log(c)  # two cases", "y ~ Bernoulli(eta), 0 < c < 1"),
    ("E[y*f(x)]\n= E[E[y | x]*f(x)]", "x ~ any, y | x ~ Bernoulli(eta(x)), 0 < eta(x), smooth(f)"),
    ("E[log(q[k])] = sum(p[j]*log(q[j]), j, 1, g)", "k ~ Categorical(p, g), q[j] > 0"),
    ("sum(ind(y = k)*log(p[k]), k, 1, g) = log(p[y])", "p[k] > 0, 1 <= y <= g"),
    ("-sum(p[k]*log2(p[k]), k, 1, g) + p[k] <= log(g, b)", "p[k] >= 0, 0*log(0) = 0"),
    ("forall(a[j] = b[j], j, 1, g)\n=> sum(a[j] - b[j], j, 1, g) = 0", ""),
    ("x = 1 or x = -1 <=> x^2 = 1", ""),
    ("grad(norm(f)^2, b)\n= 2X^T*f", "X in R^(n, d), b in R^d, f := X*b"),
    ("hessian(sum(f[i]^3, i, 1, n), f) = 6diag(f)", "f in R^n"),
    ("softmax(f/T)[k] = (X^T*f)[k] + X[i, k]", "f in R^n, X in R^(n, n), T > 0"),
    ("diff(log(h(x)), x) = h'(x)/h(x) + h''(2x)", "smooth(h), h(x) > 0"),
    ("diff(y*log(p), p) = y/p", "p := sigmoid(f)"),
    ("binomial(n, 2)*(n - 2)! = n!/2", "n >= 2"),
    ("log10(pi) ≈ 0.497", "constant(pi)"),
    ("KL(a, b) >= L(a)", "KL(s, t) := s*log(s/t), L(s) := 1 - s, a > 0, b > 0"),
]


@pytest.mark.parametrize(("text", "where"), NEW)
def test_a_derivation_prints_as_text_that_reads_back_to_it(text, where):
    problem = read(text, where)
    lines, _, given = repr(Derivation(problem)).partition("\nwhere ")
    again = read(lines, given)
    assert [line.node for line in again.lines] == [line.node for line in problem.lines]
    assert (again.declarations, again.assumptions) == (problem.declarations, problem.assumptions)


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("A*B = B*A", ""),
        ("y!=1", "y > 1"),
        ("x^T = x*x^(T - 1)", "x > 0"),
    ],
)
def test_a_text_that_declares_nothing_keeps_its_meaning(text, where):
    assert check(text, where)


@pytest.mark.parametrize(
    ("text", "where", "message"),
    [
        ("integrate(x, x) = 1", "", "integrals are outside"),
        ("sum(q^k, k, 0, oo) = 1", "", "infinite sums"),
        ("limit(sum(q^k, k, 0, n), n, oo) = 1", "", "infinite sums"),
        ("x = oo", "", "not a real number"),
        ("limit(x, x, oo) + 1 < oo", "", "not a real number"),
        ("log(0+) = 1", "", "the formula stops short"),
        ("argmin(x^2) = 0", "", "write argmin(expression, variable)"),
        ("Log2(8) = 3", "", "write log2(…)"),
        ("ind(x) = 1", "", "ind needs a relation"),
        ("x ≈ y", "", "a rounded number"),
        ("E[y | x] = 1", "y ~ any", "is x random?"),
        ("E[y] = 1", "y | x ~ any", "declare x before it"),
        ("E[y] = 1", "y ~ Normal(0, 1)", "a law is Bernoulli"),
        ("diff(E[y], f) = 0", "y ~ Bernoulli(p), p := sigmoid(f)", "also in the law of y"),
        ("diff(y^2, y) = 2y", "y ~ any", "y is a random variable"),
        ("h'(x) = 1", "h(x) > 0", "add to where: smooth(h)"),
        ("h(x) = h", "smooth(h)", "one name cannot be both"),
        ("diff(f*log(p), p) = f/p", "p := sigmoid(f)", "p is defined through f"),
        ("v = v", "v in R^(n/2)", "cannot be a size"),
        ("p[1] = 1", "p := 2x", "has no entries"),
        ("1001! > 0", "", "past the limit"),
    ],
)
def test_bad_input_is_refused_with_its_cause(text, where, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        check(text, where)


def test_damaged_text_is_read_and_shown_or_refused():
    chance, refused = random.Random(0), 0
    for _ in range(1_500):
        try:
            assert Derivation(read(*(damaged(chance, text) for text in chance.choice(NEW)))).latex
        except ValueError as error:
            assert re.search("column|one name|alike|index|whole", str(error))
            refused += 1
    assert 500 < refused < 1_400


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("limit(1 - x, x, 0+)", r"\lim_{x \to 0^{+}} \left[1 - x\right]"),
        ("argmin(c^2, c)", r"\underset{c}{\operatorname{arg\,min}}\, c^{2}"),
        ("ind(y = k)*log(x, 3)", r"\mathbf{1}[y = k] \, \log_{3} x"),
        ("(n - 1)!", "(n - 1)!"),
        ("sum(a[k], k, 1, g) + a[k]", r"\left(\sum_{k=1}^{g} a_{k}\right) + a_{k}"),
    ],
)
def test_notation(text, formula):
    assert latex(parse(text)) == formula


@pytest.mark.parametrize(
    ("text", "where", "stated"),
    [
        ("n^2 = 1 => n = 1 => sum(x[i], i, 1, n) = x[1]", "", [r"n \in \mathbb{Z}", r"n \ge 1"]),
        ("sum(1, i, 1, n) = n", "n > 0", ["n > 0"]),
        ("sum(1, i, 1, n) = n", "n >= 0", [r"n \ge 0"]),
        ("sum(x[i], i, 1, n) = sum(x[k], k, 1, n)", "", []),
        ("sum(ind(y = k), k, 1, g) <= 1", "", [r"y \in \mathbb{Z}"]),
        ("k > 0 => k > -1", "p[k] > 0", [r"p_{k} > 0\;(\text{for all } k)"]),
    ],
)
def test_the_display_states_what_a_reader_might_not_suppose(text, where, stated):
    assert list(Derivation(read(text, where)).assumptions) == stated


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("a = b\n<= c\n< d", "a < d"),
        ("a\n>= b\n= c", "a >= c"),
        ("a\n= b\n≈ 0.5", "a ~= 0.5"),
        ("a = 1\n<=> b = 1\n=> c = 1", "a = 1\n=> c = 1"),
        ("a = 1\n<=> b = 1\n<=> c = 1", "a = 1\n<=> c = 1"),
    ],
)
def test_a_conclusion_claims_what_the_steps_show(text, claim):
    assert repr(Derivation(read(text)).conclusion) == claim


@pytest.mark.parametrize("text", ["a < b > c", "a != b != c", "a != b <= c", "a ≈ 0.5 = 1/2"])
def test_steps_that_do_not_chain_have_no_conclusion(text):
    with pytest.raises(ValueError, match="do not relate"):
        _ = Derivation(read(text + "\n= 1/2")).conclusion


def test_a_conclusion_keeps_the_conditions_of_the_lines_that_it_hides():
    conclusion = derive("n\n= S\n= sum(1, i, 1, n)\n>= 1", "S := n").conclusion
    assert conclusion.assumptions == (r"n \in \mathbb{Z}", r"n \ge 1")


def test_a_derivation_can_be_made_again_from_what_it_offers():
    lemma = derive("x^2 >= 0")
    proof = derive(r"\sq + 1 > 0  # a square", "x > 1", using=[lemma], macros=r"\def\sq{x^2}")
    assert proof.lemmas == (lemma,)
    assert derive(proof.text, proof.where, using=proof.lemmas, macros=proof.macros) == proof
    assert [(row.latex, row.reason) for row in proof.rows] == [("x^{2} + 1 > 0", "a square")]
    with pytest.raises(TypeError, match="results of derive"):
        check("x = x", using=[check("x = x")])


def test_a_notebook_shows_the_message_and_the_place_of_a_slip():
    with pytest.raises(ValueError, match="line 2") as slip:
        check("x\n\n= x +* 2")
    assert slip.value._render_traceback_() == [
        "ValueError: line 2, column 6: '*' cannot stand here",
        "    = x +* 2",
        "         ^",
    ]


def test_a_step_that_would_be_right_with_eulers_number_gets_a_fix():
    with pytest.raises(ValueError, match="Euler's number") as question:
        check("e + e - 1 = 2e-1")
    assert question.value.fixes[0].text == "e + e - 1 = 2*e-1"
    assert not check("1 = 2e-1").fixes
