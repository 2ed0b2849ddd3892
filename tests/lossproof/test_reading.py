"""What students type is read as they mean it, or refused with its place."""

import random
import re
import tracemalloc

import pytest

from lossproof import Ambiguous, check
from lossproof.render.typeset import latex
from lossproof.syntax.reading import parse, read
from tests.lossproof.samples import corpus, expression


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("-x^2", "-(x^2)"),
        ("2s^2", "2*(s^2)"),
        ("e^-f", "e^(-f)"),
        ("e^-x^2", "e^(-(x^2))"),
        ("e^-f*g", "(e^(-f))*g"),
        ("e^-f/2", "(e^(-f))/2"),
        ("a^b^c", "a^(b^c)"),
        ("a/b/c", "(a/b)/c"),
        ("a/b*c", "(a/b)*c"),
        ("x**2", "x^2"),
        ("c(1-c)^2", "c*((1 - c)^2)"),
        ("2(a + b)(a - b)", "2*(a + b)*(a - b)"),
        ("log(x)^2", "(log(x))^2"),
        ("ln(η) − λ·x", "log(eta) - lambda*x"),
        ("ln 3 - ln 7", "log(3) - log(7)"),
        ("ln 3/ln 2", "log(3)/log(2)"),
        ("2e^x", "2*(e^x)"),
        ("p^y (1 - p)^(1 - y)", "(p^y)*((1 - p)^(1 - y))"),
        ("x ≥ 0", "x >= 0"),
    ],
)
def test_blackboard_habits_are_read_as_meant(typed, meant):
    assert parse(typed) == parse(meant)


@pytest.mark.parametrize(
    ("typed", "kind"), [("1e-30", "number"), ("n1", "name"), ("yf", "name"), ("index", "name")]
)
def test_one_token(typed, kind):
    assert (parse(typed).kind, parse(typed).text) == (kind, typed)


@pytest.mark.parametrize(
    ("typed", "one", "other"),
    [
        ("1/2c", "(1/2)*c", "1/(2*c)"),
        ("1/2 c", "(1/2)*c", "1/(2*c)"),
        ("1/c(1 - c)", "(1/c)*(1 - c)", "1/(c*(1 - c))"),
        ("1/(a)(b)", "(1/a)*b", "1/(a*b)"),
        ("e^2x", "e^2*x", "e^(2*x)"),
        ("e^-y f", "e^(-y)*f", "e^(-y*f)"),
        ("log c*x", "log(c)*x", "log(c*x)"),
    ],
)
def test_what_is_ambiguous_brings_a_question_with_both_readings(typed, one, other):
    with pytest.raises(Ambiguous) as question:
        parse(typed)
    assert [parse(fix.text) for fix in question.value.fixes] == [parse(one), parse(other)]


@pytest.mark.parametrize(
    ("text", "where", "message"),
    [
        ("log(1 - c", "", "line 1, column 4: a bracket is not closed"),
        ("x\n\n= x\n= x +* 2", "", "line 3, column 6"),
        ("x = x", "x > * 0", "where, column 5"),
        ("diff(f(x), x) = f", "", "is f a function here, or a factor?"),
        ("g(1 - x) = x", "", "is g a function here, or a factor?"),
        ("c.__class__ = 1", "", "line 1, column 2"),
        ("__import__('os') = 1", "", "line 1, column 1"),
        ("log + 1 = 1", "", "log is a function"),
        ("log 3/7 = 1", "", "ambiguous"),
        ("log(8, 2, 3) = 3", "", "log takes one value"),
        ("2 3 = 6", "", "an operator is missing"),
        ("|x = x", "", "write abs(x)"),
        ("x < inf", "", "not a real number"),
        ("(a < b) + 1 = 2", "", "a value is needed"),
        ("y = y[i]", "", "one name cannot be both"),
        ("n1 = n_1", "", "printed alike"),
        ("sum(x[k], k, 1, 2) - x1 = x[2]", "", "printed alike"),
        ("sigmoid(0) < sigma(0)", "sigma(x) := x + 1", "printed alike"),
        ("h(3) = 6", "g(t) := t + x, h(x) := g(x)", "rename the parameter"),
        ("h(3) = 6", "p := x, g(t) := t + p, h(x) := g(x)", "rename the parameter"),
        ("p[1] = q[1]", "q[k] := A[j, k], p[j] := q[j]", "rename the parameter"),
        ("x[2]^2 < 0", "diff(x[1]^2, x[k]) > 0", "make it the first line"),
        ("sum(xk, k, 1, n) = n*xk", "", "does it have the index k?"),
        ("sum(a, k, 1, n) = n*a", "a := x[k]", "a depends on the index k"),
        ("sum(1, k, 1, n/2) = 1", "", "only whole numbers"),
        ("diff(sum(1, k, 1, n), n) = 1", "", "no derivative"),
        ("limit(p, p, 1) = 1", "p := sigmoid(f)", "cannot vary on its own"),
        ("a = 1", "a := b, b := a", "refers to itself"),
        ("R(1, 2) = 1", "R(c) := c", "does not match"),
        ("x = x", "log(x) := x", "already has a meaning"),
        ("x = x", "x", "not a statement"),
        ("x + 1", "", "claims nothing"),
        ("  \n", "", "nothing to check"),
        ("x\nx", "", "x alone claims nothing"),
        ("= x", "", "the first line cannot start"),
        ("x\n<=> x = 1", "", "x alone claims nothing"),
    ],
)
def test_bad_input_is_refused_with_its_cause(text, where, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        check(text, where)


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("diff(x*y, x) = y", "x^2 + y^2 = 1"),
        ("diff(x*y, x) = 2x", "y = x"),
        ("diff(t[g], t[1]) = 0", "g > 1, sum(t[k], k, 1, g) = 1"),
        ("x*y = 1 => y = 1/x => diff(x*y, x) = y", "x > 0"),
    ],
)
def test_a_derivative_that_could_follow_a_constraint_is_refused(text, where):
    with pytest.raises(ValueError, match="fixed or let it follow"):
        check(text, where)


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("diff((c - eta)^2, c) = 0", "c = eta"),
        ("diff(a*x + b*x, x) = n", "n = a + b"),
        ("diff(y, x) = 2x", "y := x^2"),
        ("diff(x*z, x) = 3z", "z = 2y, y = x^2"),
        ("p = sigmoid(f) => diff(p, f) = p*(1 - p)", ""),
    ],
)
def test_a_constraint_that_leaves_one_reading_is_accepted(text, where):
    assert check(text, where)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("diff(u*v, x) = diff(u, x)*diff(v, x)", "how do u and v depend on x"),
        ("diff(diff(y, x), x) = 0", "how does y depend on x"),
        ("diff(sum(a[i], i, 1, n), b) = 0", "how does a depend on b"),
        ("dy/dx = 2x", "how does y depend on x"),
        ("2dL/dtheta = 0", "how does L depend on theta"),
        ("d/dx (a*x + b) = a + db/dx", "how does b depend on x"),
    ],
)
def test_a_letter_is_not_silently_taken_for_a_constant(text, words):
    with pytest.raises(ValueError, match=words):
        check(text)


@pytest.mark.parametrize(
    "text",
    [
        "diff(a*x + b, x) = diff(a*x, x) + diff(2b, x)",
        "d/dx(x^2) = d/dx x^2 = 2x",
        "diff(3, x) = 0",
        "1) 2(a +\nb + a) = 2(2a + b)",
        "2(a +\nb) = 2a + 2b",
        "diff(diff(x*y, x), y) = 1",
        "c = eta => diff((c - eta)^2, c) = 0",
        "d/delta = d/delta",
        "log1p(expm1(x)) = x",
        "2expm1(x)^2 = 2(e^x - 1)^2",
    ],
)
def test_what_has_one_reading_is_read(text):
    assert check(text, "delta > 0")


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("h(3) = 3 + x", "g(t) := t + x, h(u) := g(u)"),
        ("h(3) = 6", "g(x) := 2x, h(x) := g(x)"),
        ("h(3) = 9", "g(t) := sum(k*t, k, 1, 2), h(k) := g(k)"),
        ("F(3) = 6", "p := x^2, F(x) := diff(p, x)"),
        ("diff(h(x), x) = 2", "g(t) := t + x, h(x) := g(x)"),
        ("b0 + sum(b[j], j, 1, 1) = b0 + b[1]", ""),
    ],
)
def test_a_name_that_captures_nothing_is_accepted(text, where):
    assert check(text, where)


def test_the_display_tells_indices_apart_and_states_what_a_bound_assumes():
    assert latex(parse("A[i, 1]")) != latex(parse("A[1, i]"))
    shown = check("sum(sum(1, k, j, j + m - 5), j, 1, n) >= n")._repr_markdown_()
    assert latex(parse("j + m - 5 >= j")) in shown


def test_only_text_is_accepted():
    with pytest.raises(TypeError, match="where must be a string"):
        check("x = x", ["x > 0"])


DOUBLING = ", ".join(f"f{k + 1}(x) := f{k}(f{k}(x))" for k in range(30))
PAST_A_LIMIT = {
    "tower": ("9^9^9^9 = 1", ""),
    "nested powers": ("(((9^999)^999)^999)^999 = 1", ""),
    "brackets": ("(" * 10_000 + "x" + ")" * 10_000 + " = x", ""),
    "signs": ("-" * 1_900 + "x = x", ""),
    "exponents": ("x^" * 900 + "x = x", ""),
    "quotients": ("x/" * 900 + "x = x", ""),
    "digits": ("1e999999999 = 1", ""),
    "line": ("x + " * 5_000 + "x = x", ""),
    "lines": ("x" + "\n= x" * 600, ""),
    "text": ("x" * 1_000_000, ""),
    "assumptions": ("x = x", "x > 0, " * 100_000),
    "definitions": ("f30(x) = x", "f0(x) := x*x, " + DOUBLING),
    "derivatives": ("diff(" * 20 + "x^x" + ", x)" * 20 + " = 1", ""),
    "steps on a line": (" <=> ".join(["x=1"] * 200) + ("\n" + "=> x=1 " * 200) * 20, ""),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_by_the_reader_in_little_memory(name):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="past the limit"):
            read(*PAST_A_LIMIT[name])
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


def test_a_tree_prints_as_text_that_parses_back_to_it():
    chance = random.Random(0)
    for _ in range(500):
        tree = parse(expression(chance, 4))
        assert parse(str(tree)) == tree


SCRAPS = [
    *"()[]{},^*/+-=<>#_.!'\\$|\n\t\0 xe01ηςΩ−²é∑",
    "<=>",
    ":=",
    " in ",
    " or ",
    "sum(",
    "log ",
]


def damaged(chance, text):
    for _ in range(chance.randint(0, 2)):
        at = chance.randrange(len(text) + 1)
        text = (
            text[:at]
            + chance.choice(["", chance.choice(SCRAPS)])
            + text[at + chance.randint(0, 3) :]
        )
    return text


def test_damaged_text_is_read_or_refused_and_nothing_else():
    chance, steps, refused = random.Random(1), corpus("true") + corpus("false"), 0
    for _ in range(2_000):
        try:
            read(*(damaged(chance, text) for text in chance.choice(steps)))
        except ValueError:
            refused += 1
    assert 500 < refused < 1_750


def test_damaged_text_that_is_read_gets_a_verdict_that_can_be_shown():
    chance, steps, statuses = random.Random(2), corpus("true"), set()
    for _ in range(300):
        try:
            verdict = check(*(damaged(chance, text) for text in chance.choice(steps)))
        except ValueError as error:
            assert re.search("column|contradict|one name|alike|index", str(error))
        else:
            assert verdict._repr_markdown_().startswith("$$")
            statuses.add(verdict.status)
    assert statuses >= {"proved", "refuted"}
