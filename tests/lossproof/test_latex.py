"""LaTeX is read as a lecturer means it, or refused with its place; and all that we set is read."""

import random
import re
import tracemalloc
from contextlib import suppress

import pytest

from lossproof import Ambiguous, Derivation, check, expand_macros
from lossproof.render.typeset import latex
from lossproof.syntax.reading import parse, read
from lossproof.syntax.tree import Node
from tests.lossproof.samples import expression, table
from tests.lossproof.test_notation import NEW

STEPS = table("latex")


@pytest.mark.parametrize(("status", "text", "where"), STEPS)
def test_a_step_from_lecture_notes_gets_its_verdict(status, text, where):
    verdict = check(text, where)
    assert verdict.status == status, verdict.message
    assert "①" not in verdict._repr_markdown_()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"\frac12 xy", "(1/2)*x*y"),
        (r"\log 2\pi + 1", "log(2*pi) + 1"),
        (r"\log p \log q", "log(p)*log(q)"),
        (r"\exp a \exp b", "exp(a)*exp(b)"),
        (r"\exp \exp a", "exp(exp(a))"),
        (r"n^{-1}(a + b)", "n^-1*(a + b)"),
        (r"\ln 3/\ln 2", "log(3)/log(2)"),
        (r"\exp{-x}\,y", "exp(-x)*y"),
        (r"c\left(1 - c\right)^2", "c*(1 - c)^2"),
        (r"\alpha(1 - \alpha)", "alpha*(1 - alpha)"),
        (r"{a + b}\cdot c", "a + b*c"),
        (r"p^{(1 - y)}", "p^(1 - y)"),
        (r"x^{(i)}_j \hat{\theta}_0 c^{*} n_+", "x[i, j]*theta_hat_0*c_star*n_pos"),
        (r"\mathcal{R}_\text{emp} - \varepsilon", "R_emp - epsilon"),
        (r"2|x|\,|y| + \sqrt[3]{x}", "2*abs(x)*abs(y) + x^(1/3)"),
        (r"\sum_{i=1}^n x_i + b", "sum(x[i], i, 1, n) + b"),
        (r"\sum_{i=1}^n x_i + y_i", "sum(x[i] + y[i], i, 1, n)"),
        (r"\sum\limits_{k=1}^g n_k/n", "sum(n_[k]/n, k, 1, g)"),
        (r"\sum_{i,j=1}^n a_{ij}", "sum(sum(a[i, j], j, 1, n), i, 1, n)"),
        (r"\Sigma_{i=1}^n x_i", "sum(x[i], i, 1, n)"),
        (r"\lim_{x \downarrow 0} x + 1", "limit(x, x, 0+) + 1"),
        (r"\frac{\mathrm{d}^2}{\mathrm{d}x^2} (x^3) + x", "diff(diff(x^3, x), x) + x"),
        (r"\sigma(x) + 1", "sigmoid(x) + 1"),
        (r"$-ylog(c) \cdot 2$.", "-y*log(c)*2"),
    ],
)
def test_notation(typed, meant):
    assert parse(typed) == parse(meant)


@pytest.mark.parametrize(
    ("text", "where", "message"),
    [
        (r"\log c \cdot x = 1", "", "how far does log reach?"),
        (r"\log(1 - c)^2 = 2 \log(1 - c)", "c < 1", "is the exponent in"),
        (r"1/2\sigma = 1", "", r"write (1/2)\sigma or 1/(2\sigma)"),
        (r"\sum_{i=1}^n x_i + y_i = y_i", "", "how far does sum reach?"),
        (r"\sigma(1 - \sigma^2) = 0", "", "is sigma a function here, or a factor?"),
        (r"2\frac12 = 1", "", "ambiguous"),
        (r"\log{a + b} = 1", "", "braces are not printed"),
        (r"\frac{d}{dx}(x + 1) x = 1", "", "ambiguous"),
        ("\\begin{align}\nx &= x \\\\\n  &= \\int x\n\\end{align}", "", "line 2, column 6: integr"),
        (r"\sum_{k=0}^\infty q^k = 1", "", "infinite sums"),
        (r"x = \left(x", "", "line 1, column 5: a bracket is not closed"),
        (r"x = x + \risk", "", r"line 1, column 9: \risk is not known"),
        (r"x = x", r"x > \foo", r"where, column 5: \foo is not known"),
        (r"x_1 + \dots + x_n = 1", "", "write them as a sum"),
        (r"\sum\right_i x = 1", "", "_ is not read as a bracket"),
        (r"a \propto b", "", "leaves a factor open"),
        (r"H(p) = -\log p", "", "what does H(p) stand for?"),
        (r"w^T x = x^T w \cdot 1", "", "what is the shape of w and x?"),
        (r"\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}", "", "what is the shape of A and B?"),
        (r"\mathcal{L} - L = 0", "", "L stands in two fonts"),
        (r"\mathbb{E}[xy] = x\mathbb{E}[y]", "", "is y random?"),
        (r"\mathbb{E}_x[xy] = \mathbb{E}_y[xy]", "x ~ any, y ~ any", "E takes no subscript"),
        (r"\frac{d}{dt} E[tx] = E[x]", r"x \sim p_t", "a law is Bernoulli"),
        (r"\arg\min_{x > 0} (x-1)^2 = \arg\min_{x \ge 5} (x-1)^2", "", "another range"),
        (r"\arg\min_x (x-1)^2 = \arg\min_{x \ge 5} (x-1)^2", "", "another range"),
        (r"\arg\min_{x \in A} (x - 1)^2 = 1", "", "write out the range of x"),
        (r"\arg\min_x (x - 1)^2 = 1", r"x \in \mathbb{R}_-", "or a bound: x > 0"),
        (r"\arg\min_{q \in \mathbb{Q}} (q - \sqrt2)^2 = \sqrt2", "", "write out the range of q"),
        (r"\arg\min_w w^2 + f_{wb}(x) = 0", "", "how does f_wb depend on w?"),
        (r"\arg\min_s s^2 + Z_{2s} = \arg\min_s s^2", "", "how does Z_2s depend on s?"),
        (r"\arg\min_w P(f_w(x) \ne y) + w^2 = 0", "", "depend on w?"),
        (r"\arg\min_t P(\hat y \ne y) + t^2 = 0", r"\hat y := t x", "may change with y_hat"),
        (r"\frac{d}{dt} \sum_{i \in S_t} t x_i = \sum_{i \in S_t} x_i", "", "depend on t?"),
        (r"\text{sign}(x) \le 1", "", "what does sign(x) stand for?"),
        (r"x = \sigma^{-1}(\sigma(x))", "", "an inverse function"),
        (r"2x = u^{-1}(2 u(x))", "", "an inverse function"),
        (r"a \cap b = 1", "", "cannot stand here"),
        (r"\nabla_w R(w) = 0", r"w \in \mathbb{R}^d", "define R(x) := … in where"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, where, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        check(text, where)


def test_rows_are_lines_and_keep_their_reasons_and_conditions():
    problem = read(
        r"""\begin{align*}
        (1 - y)^2 &= 1 - 2y + y^2 && \text{expand} \\[2pt]
                  &= 1 - y, \quad y \in \{0, 1\} \label{eq:last}
        \end{align*}"""
    )
    assert [(line.number, line.reason) for line in problem.lines] == [(1, "expand"), (2, "")]
    assert [str(assumption.node) for assumption in problem.assumptions] == ["y in {0, 1}"]


def test_a_named_quantity_is_shown_as_written():
    verdict = check(r"\sum_{k=1}^g P(y = k \mid \mathbf{x}) = 1", "smooth(P)")
    assert r"\sum_{k=1}^{g} P(y = k \mid x)" in verdict.latex
    assert "P(y = k | x)[1] = " in verdict.message


def flat(node):
    """The tree without the differences that print does not show."""
    args = tuple(map(flat, node.args))
    if (node.kind, node.text) == ("call", "exp"):
        return Node("pow", "", (Node("name", "e"), *args))
    if node.kind == "mul":
        args = tuple(f for arg in args for f in (arg.args if arg.kind == "mul" else [arg]))
    return Node(node.kind, node.text, args)


def test_random_formulas_are_read_back():
    chance, read_back = random.Random(0), 0
    for _ in range(600):
        tree = parse(expression(chance, chance.randint(2, 4)))
        with suppress(Ambiguous):  # x(1 + y) may be a call
            assert flat(parse(f"${latex(tree)}$")) == flat(tree), latex(tree)
            read_back += 1
    assert read_back > 570


def printed(derivation):
    return " ".join(f"{row.relation} {row.latex}" for row in derivation.rows)


@pytest.mark.parametrize(("text", "where"), NEW)
def test_a_displayed_formula_is_read_back(text, where):
    shown = Derivation(read(text, where))
    assert printed(Derivation(read(shown.formula, where))) == printed(shown)


def test_macros_of_every_kind_are_expanded():
    macros = r"""\usepackage{bm} % \newcommand{\x}{wrong}
        \newcommand{\x}{x} \providecommand{\x}{wrong} \newcommand*\yi[1][i]{y^{(#1)}}
        \def\pair#1#2{(#1, #2)} \DeclareMathOperator*{\amin}{arg\,min}
        \let\old\log \renewcommand{\log}{\old_2} \DeclarePairedDelimiter{\abs}{|}{|}"""
    assert expand_macros(r"\pair\x{\yi[2]} \amin \log\yi \abs*{a}", macros) == (
        r"(x, y^{(2)}) \operatorname*{arg\,min} \log_2y^{(i)} \left| a \right| "
    )


def test_the_course_gives_macros_and_the_call_overrides_them(tmp_path, monkeypatch):
    (file := tmp_path / "macros.tex").write_text(r"\def\a{1} \def\b{2}", encoding="utf-8-sig")
    monkeypatch.setenv("LOSSPROOF_MACROS", str(file))
    assert check(r"\a + \b = 4", macros=r"\renewcommand{\b}{3}")
    assert parse(r"\b") == parse("2")


DOUBLING = "".join(rf"\def\{'m' * (k + 1)}{{\{'m' * (k + 2)}\{'m' * (k + 2)}}}" for k in range(60))


@pytest.mark.parametrize(
    ("text", "macros"),
    [
        (r"\m = 1", r"\def\m{\m}"),
        (r"\m = 1", r"\def\m{\n} \def\n{x\m}"),
        (r"\m x = 1", r"\def\m#1{\m{#1#1}}"),
        (r"\m = 1", DOUBLING),
        (r"\m = 1", "%" * 1_000_000),
        ("{" * 9_000 + r"\pi" + "}" * 9_000, ""),
        (r"\hat" * 5_000 + " x = 1", ""),
        (r"\log" * 5_000 + " x = 1", ""),
        (r"\frac{" * 3_000, ""),
    ],
    ids=range(9),
)
def test_what_blows_up_is_refused_in_little_memory(text, macros):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=r"past the limit|is missing"):
            read(text, macros=macros)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


SCRAPS = [*"{}()[]^_&|,;:=<+-'!~$%#. \nxie1", r"\\", r"\{", r"\|", r"\text{ for }", r"\text{a b}"]
SCRAPS += re.findall(
    r"\\\S+",
    r"""\sum \frac \left \right \mid \in \sim \quad \iff \forall \dots \partial \nabla \lim \to
    \log \hat \mathbb{E} \mathbf{1} \arg\min \top \infty \begin{cases} \over \sqrt \def \bf""",
)


def damaged(chance, text):
    pieces = re.findall(r"\\[A-Za-z]+|.|\n", text)
    for _ in range(chance.randint(0, 2)):
        at = chance.randrange(len(pieces) + 1)
        scrap = chance.choice(
            [[], [chance.choice(SCRAPS) + " "], chance.sample(pieces, bool(pieces))]
        )
        pieces[at : at + chance.randint(0, 2)] = scrap
    return "".join(pieces)


def test_damaged_latex_is_read_and_shown_or_refused_with_a_place():
    chance, refused = random.Random(0), 0
    for _ in range(1_000):
        texts = [damaged(chance, text) for text in chance.choice(STEPS)[1:]]
        try:
            assert Derivation(read(*texts)).latex
        except ValueError as error:
            assert re.search("column|one name|alike|index|whole", str(error)), texts
            refused += 1
    assert 300 < refused < 900


def test_damaged_latex_that_is_read_gets_a_verdict_that_can_be_shown():
    chance, statuses = random.Random(1), []
    while len(statuses) < 25:
        _, text, where = chance.choice(STEPS)
        with suppress(ValueError):
            if (broken := damaged(chance, text)) != text:
                verdict = check(broken, where)
                statuses.append(verdict.status)
                assert verdict._repr_markdown_()
                assert "took too long" not in verdict.message, broken
    assert {"proved", "refuted"} <= {*statuses}
