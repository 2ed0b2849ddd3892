"""What a name stands for where it is met: a symbol, a member, or a function with its arguments."""

from __future__ import annotations

import itertools
import re
from dataclasses import replace

from lossproof.syntax.cursor import Cursor
from lossproof.syntax.errors import NotationError
from lossproof.syntax.latex.lexer import is_latex
from lossproof.syntax.names import BUILT_IN, OPERATORS, name_for, slot
from lossproof.syntax.operators import ask_reach, doubt_side, operator, with_side
from lossproof.syntax.roles import is_count
from lossproof.syntax.source import assuming
from lossproof.syntax.spellings import sigmoid_fixes
from lossproof.syntax.surface import (
    RELATIONS,
    Fraction,
    Group,
    Item,
    Name,
    Number,
    has,
    is_group,
    lone_name,
    name_of,
    sign_of,
    spelling,
    split,
    walk,
)
from lossproof.syntax.tree import FUNCTIONS, ONE, STATEMENTS, Kind, Node, product_of
from lossproof.syntax.uses import SEPARATORS

# These are never factors, and the checker does not know what they stand for.
QUANTITIES = ("P", "H", "KL", "D_KL", "Gamma")
_MOMENTS = ("E", "Var", "var", "Cov", "cov")
_NO_INTEGRALS = "integrals are outside what the checker reads, which is finite sums"
_REFUSED = {
    "lg": "write log2(…) or log10(…)",
    **dict.fromkeys(("int", "integral", "integrate"), _NO_INTEGRALS),
    **dict.fromkeys(("inv", "det"), "inverses and determinants are outside what the checker reads"),
    **dict.fromkeys(("smooth", "constant"), "it is declared in where, as an item of its own"),
}
# What binds a variable: its number of arguments, and how it is written.
_BINDING = {
    "diff": (2, "write a derivative as diff(expression, variable)"),
    **{name: (4, f"write {name}(term, index, first, last)") for name in ("sum", "prod")},
    "forall": (4, "write forall(statement, index, first, last)"),
    "limit": (3, "write limit(expression, variable, point), with a point such as 1, 0+ or oo"),
    **{name: (2, f"write {name}(expression, variable)") for name in ("argmin", "argmax")},
    **{name: (2, f"write {name}(expression, vector)") for name in ("grad", "hessian")},
}


def named(run: Cursor, name: Name, is_exponent: bool = False) -> Node:
    """The name that was just taken, with whatever belongs to it."""
    roles, following = run.roles, run.peek()
    if name.text in BUILT_IN and (
        not name.subscripts or name.text in (*OPERATORS, "log", "ind", "min", "max")
    ):
        return _built_in(run, name)
    if name.text in _REFUSED and (is_group(following, "(") or name.font):
        raise run.refusal(name, _REFUSED[name.text])
    label = roles.label(name)
    is_own = label in roles.smooth or label in roles.arrays or label in roles.defined
    is_own |= label in roles.differentiated and not roles.random  # the error E(w)
    is_called = is_group(following, "(") and label not in roles.numbers
    if name.text in _MOMENTS and not is_own and (is_called or is_group(following, "[", "{")):
        return _expectation(run, name)
    is_mean = name.font == "blackboard" or (roles.random and isinstance(following, Name))
    if name.text == "E" and is_mean and not is_own:
        raise run.refusal(name, "put brackets around what the expectation is taken of: E[…]")
    if label == "P" and isinstance(following, Group) and has(following.items, *RELATIONS, "|"):
        return _applied(run, name)
    if is_group(following, "(") and _is_function(run, name, is_exponent):
        return _applied(run, name)
    bracket = run.peek(3 if sign_of(run.peek(1)) == "-" else 2)
    if run.sees("^") and is_group(bracket, "(") and label not in roles.numbers:
        is_inverse = label == "sigma" and "neg" in spelling(run.items[run.place + 1 :][:1])
        if label in roles.applied or is_inverse:
            exponent = _function_power(run, name)
            return Node(Kind.POW, "", (_applied(run, name), exponent))
    return _symbol(run, name)


def _symbol(run: Cursor, name: Name) -> Node:
    roles, (label, scripts) = run.roles, run.roles.parts(name)
    if label in ("oo", "inf", "infinity"):
        return Node(Kind.INFINITY)
    if label in ("nan", "not"):
        raise run.refusal(name, f"{label} is not a real number")
    if name.text == "delta" and len(scripts) == 2 and label not in roles.subjects | {*roles.arrays}:
        run.source.conventions.append("δ with two indices is 1 if they are equal, and 0 otherwise.")
        return Node(Kind.IND, "", (Node(Kind.COMPARE, "=", tuple(map(run.value, scripts))),))
    if name.font == "bold":
        run.seen.bold.add(label)
    if name.primes and (label in roles.subjects or label in roles.functions) and not scripts:
        return Node(Kind.APPLY, label + "'" * name.primes)
    primes, following = "_prime" * name.primes, run.peek()
    if isinstance(following, Group) and _holds_indices(run, label, following):
        run.take()
        label = "_".join([name.text, *map(spelling, name.subscripts)])
        if label == "e":
            raise run.refusal(name, "e is Euler's number, so it takes no index")
        indices = tuple(run.value(part, following.end - 1) for part in split(following.items, ","))
        return Node(Kind.MEMBER, label + primes, indices)
    if scripts:
        return Node(Kind.MEMBER, roles.family_name(label) + primes, tuple(map(run.value, scripts)))
    if label == "pi" and label in roles.constants:
        return Node(Kind.PI)
    return Node(Kind.NAME, label + primes)


def _holds_indices(run: Cursor, label: str, bracket: Group) -> bool:
    """Whether square brackets after a name hold indices, as in p[k + 1], unlike in c[1 - c]."""
    if bracket.opening + bracket.closing != "[]" or not is_count(bracket.items):
        return False
    letters = {name_of(item) for item in walk(bracket.items)}
    is_plain = not has(bracket.items, "+", "-") or bool(letters & run.roles.indices)
    return (
        is_plain or label not in run.roles.bare or label in run.roles.wholes | {*run.roles.arrays}
    )


def _is_function(run: Cursor, name: Name, is_exponent: bool) -> bool:
    """Whether a name before a bracket is applied to it, or multiplies it."""
    roles, label, bracket = run.roles, run.roles.label(name), run.peek()
    assert isinstance(bracket, Group)
    if label in roles.functions and _holds_bare(bracket, name):
        run.source.conventions.append(f"`{label}` is a factor before a bracket that holds it.")
        return False
    for inner, arguments in itertools.pairwise(bracket.items[1:]):
        if inner == name and is_group(arguments, "("):  # as in p(1 - p(z))
            typed = run.source.typed(arguments.start, arguments.end)
            fix = run.source.edited(f"It is {label}{typed}", [(name.end, name.end, typed)])
            run.source.doubt(name.start, f"is the first `{label}` a factor?", fix)
    if label in roles.functions or name.primes or has(bracket.items, *SEPARATORS, *RELATIONS, "in"):
        return not (is_exponent and label == "T")
    if is_exponent or label == "e" or label in roles.constants or label in roles.random:
        return False
    is_simple = len(bracket.items) == 1 and isinstance(bracket.items[0], Name | Number)
    if label in roles.subjects and lone_name(bracket.items):
        return True
    if label in roles.numbers:
        letters = roles.letters_of.get(label, set())
        may_be_value = bool(letters - {""}) and {*map(name_of, walk(bracket.items))} <= letters
        if is_simple or may_be_value or (label == "sigma" and label not in roles.subjects):
            raise _function_or_factor(run, name, bracket)
        return False
    if label == "sigma" or label in QUANTITIES or (len(name.text) > 2 and name.font == "upright"):
        return True
    raise _function_or_factor(run, name, bracket)


def _holds_bare(bracket: Group, name: Name) -> bool:
    """Whether the name stands in the bracket without an argument, as in p(1 - p)."""
    pairs = zip(bracket.items, (*bracket.items[1:], None), strict=False)
    return any(
        item == replace(name, primes=0) and not is_group(after, "(") for item, after in pairs
    )


def _function_or_factor(run: Cursor, name: Name, bracket: Group) -> NotationError:
    source, label = run.source, run.roles.label(name)
    if label.lower() in BUILT_IN:
        return run.refusal(name, f"{label} is not a known function; write {label.lower()}(…)")
    in_latex = is_latex(source.typed(name.start, bracket.end)) or is_latex(source.formulas)
    in_latex = in_latex and (name.start < source.where_start or is_latex(source.written.where))
    edit = (bracket.start, bracket.start, "·" if in_latex else "*")
    fixes = [source.edited(f"{label} is a factor", [edit])]
    if label == "sigma":
        word = r"\operatorname{sigmoid}" if in_latex else "sigmoid"
        fixes.insert(0, source.edited("It is the sigmoid", [(name.start, name.end, word)]))
        fixes[:0] = sigmoid_fixes(source) if _holds_bare(bracket, name) else []
    elif label not in run.roles.numbers:
        fixes.insert(0, assuming(source.written, f"{label} is any function", f"smooth({label})"))
    question = source.question(
        name.start,
        f"is {label} a function here, or a factor? For a function, define {label}(x) := … in where",
        *fixes,
    )
    question.is_exhaustive = len(fixes) > 1
    return question


def _applied(run: Cursor, name: Name) -> Node:
    """A function that is not built in. `definitions` and `quantities` find out which it is."""
    bracket = run.bracket("(", "[", "{")
    if not bracket:
        raise run.refusal(name, f"{name.text} is a function; write {name.text}(…)")
    roles, (label, scripts) = run.roles, run.roles.parts(name)
    if label.lower() in BUILT_IN and label not in roles.defined and not name.subscripts:
        raise run.refusal(name, f"{label} is not a known function; write {label.lower()}(…)")
    parts = split(bracket.items, *SEPARATORS)
    args = tuple(run.formula(part, bracket.end - 1) for part in parts)
    if label == "sigma" and label not in roles.defined | roles.smooth and len(args) == 1:
        return _function(run, Name("sigmoid", primes=name.primes, start=name.start), args)
    if label == "I" and len(args) == 1 and args[0].kind in STATEMENTS:
        return Node(Kind.IND, "", args)
    separators = [sign_of(item) for item in bracket.items if sign_of(item) in SEPARATORS]
    if label == "KL":
        separators = ["," if sign == "‖" else sign for sign in separators]
    primes = "'" * name.primes
    if not scripts and set(separators) <= {","}:
        return Node(Kind.APPLY, label + primes, args)
    indices = tuple(map(run.value, scripts))
    head = Node(Kind.MEMBER if indices else Kind.NAME, label + "_prime" * name.primes, indices)
    look = Node(Kind.QUANTITY, " ".join(separators), (head, *args))
    slots = [Node(Kind.NAME, slot(place)) for place in range(len(indices) + len(args))]
    pattern = Node(head.kind, label, tuple(slots[: len(indices)])), *slots[len(indices) :]
    shape = Node(Kind.QUANTITY, look.text, pattern)
    return Node(Kind.APPLY, name_for(shape) + primes, indices + args, look)


def _function_power(run: Cursor, name: Name) -> Node:
    """The 2 of sin^2 x."""
    run.take()
    exponent = run.exponent()
    if exponent.kind != Kind.NUMBER:
        problem = f"a power of {name.text} other than a number may be an inverse function; "
        raise run.refusal(name, problem + "put the exponent after the argument")
    return exponent


def _built_in(run: Cursor, name: Name) -> Node:
    bracket = run.peek()
    is_call = isinstance(bracket, Group) and has(bracket.items, ",") and not name.subscripts
    if name.text in OPERATORS and not is_call:
        if name.subscripts or name.text in ("sum", "prod", "grad"):
            return operator(run, name)
        raise run.refusal(name, _BINDING[name.text][1])
    if name.text in _BINDING:
        return _binding(run, name)
    if name.subscripts and name.text in ("min", "max"):
        raise run.refusal(name, f"{name.text} takes two or more values; see arg{name.text}")
    if name.subscripts and name.text == "ind":
        below = name.subscripts[0]
        inside = below[0].items if len(below) == 1 and isinstance(below[0], Group) else below
        return Node(Kind.IND, "", (run.statement(inside),))
    exponent = _function_power(run, name) if run.sees("^") else None
    if group := run.bracket("(", "[", "{"):
        parts = split(group.items, ",")
        node = _function(run, name, tuple(run.formula(part, group.end - 1) for part in parts))
        if name.text == "log" and run.sees("^"):
            question = _power_question(run, name, group)
            run.source.doubt(name.start, question.problem, *question.fixes)
        if name.text == "log" and (run.sees("^") or is_group(run.peek(), "(")):
            reach = ask_reach(run, name, group.start, group.end, run.term_end(run.place))
            run.source.doubt(name.start, reach.problem, *reversed(reach.fixes))
    else:
        node = _function(run, name, (_bare_argument(run, name),))
    return Node(Kind.POW, "", (node, exponent)) if exponent else node


def _power_question(run: Cursor, name: Name, group: Group) -> NotationError:
    place = run.place
    run.take()
    run.exponent()
    whole = name.start, run.reached
    run.place = place
    parts = (group.start, whole[1]), (name.start, group.end)
    question = f"is the exponent in {run.source.typed(*whole)} inside {name.text}, or outside?"
    return run.source.question(
        name.start, question, *(run.source.bracketed(whole, p) for p in parts)
    )


def _binding(run: Cursor, name: Name) -> Node:
    count, usage = _BINDING[name.text]
    bracket = run.bracket("(")
    parts = split(bracket.items, ",") if bracket else []
    if not bracket or len(parts) != count or name.primes:
        raise run.refusal(name, usage)
    side = ""
    if name.text == "limit":
        parts[2], side = with_side(parts[2])
    read = run.statement if name.text == "forall" else run.value
    body = read(parts[0], bracket.end - 1)
    variable, *rest = (run.value(part, bracket.end - 1) for part in parts[1:])
    kinds = (Kind.NAME, Kind.MEMBER, Kind.APPLY) if name.text == "diff" else (Kind.NAME,)
    if variable.kind not in kinds or variable.text == "e":
        raise run.refusal(name, usage)
    if name.text == "limit" and not side:
        doubt_side(run, variable, parts[2])
    if name.text in ("argmin", "argmax"):
        run.seen.ranges.setdefault(variable.text, set()).add(None)
    return Node(Kind(name.text), side, (body, variable, *rest))


def is_function(item: Item | None) -> bool:
    """Whether a function or an operator starts here, which ends the argument of the one before."""
    is_derivative = isinstance(item, Fraction) and sign_of(item.top[0] if item.top else None) == "∂"
    return is_derivative or name_of(item) in BUILT_IN


def _bare_argument(run: Cursor, name: Name) -> Node:
    """In log 2x the argument is 2x. It ends at the next sign or function."""
    first = run.peek()
    if first is None or sign_of(first):
        bare = re.finditer(rf"\b{name.text}\b(?! *[(\w])", run.source.formulas)
        fix = run.source.edited(
            f"Call the value {name.text}_0", [(m.end(), m.end(), "_0") for m in bare]
        )
        problem = f"{name.text} is a function; write {name.text}(…)"
        raise run.source.error(name.start, problem, *[fix] * (name.text == "logit"))
    was_tight, run.is_tight = run.is_tight, True
    factors = [run.factor()]
    first_end = run.reached
    while run.peek() and not sign_of(run.peek()) and not is_function(run.peek()):
        if isinstance(run.peek(), Number):
            raise run.source.error(run.reached, "an operator is missing here")
        factors.append(run.factor())
    run.is_tight = was_tight
    following = run.peek(1 if run.sees("*", "/") else 0)
    goes_on = run.sees("*", "/") and not is_function(following)
    if goes_on or name_of(following) in ("sum", "prod"):
        reach = ask_reach(run, name, first.start, run.reached, run.term_end(run.place))
        if goes_on or not isinstance(first, Name):
            raise reach
        run.source.doubt(name.start, reach.problem, *reversed(reach.fixes))
    if len(factors) > 1:
        reach = ask_reach(run, name, first.start, first_end, run.place)
        run.source.doubt(name.start, reach.problem, *reach.fixes)
    return product_of(factors)


def _function(run: Cursor, name: Name, args: tuple[Node, ...]) -> Node:
    text = name.text
    for arg in args:
        if text == "ind" and arg.kind not in STATEMENTS:
            raise run.refusal(
                name, f"{arg} is not a statement; ind needs a relation such as = or <"
            )
        if text != "ind" and arg.kind in STATEMENTS:
            raise run.refusal(name, f"{arg} is a statement, and a value is needed here")
    if text == "log" and name.subscripts:
        base = run.value(name.subscripts[0])
        text = {"2": "log2", "10": "log10"}.get(base.text, text)
        args += (base,) if text == "log" and base.text != "e" else ()
    counts = FUNCTIONS.get(text, (1,))
    if len(args) not in counts:
        wanted = {"log": "one value, or a value and a base", "binomial": "two values"}
        usual = "one value" if 1 in counts else "two or more values"
        raise run.refusal(name, f"{text} takes {wanted.get(text, usual)}")
    if name.primes:
        return Node(Kind.APPLY, text + "'" * name.primes, args)
    if text == "log1p":
        return Node(Kind.CALL, "log", (Node(Kind.ADD, "++", (ONE, *args)),))
    if text == "expm1":
        return Node(Kind.ADD, "+-", (Node(Kind.CALL, "exp", args), ONE))
    return Node(Kind.IND, "", args) if text == "ind" else Node(Kind.CALL, text, args)


def _expectation(run: Cursor, name: Name) -> Node:
    """E[…], and Var and Cov, which are written with it."""
    bracket = run.bracket("[", "(", "{")
    assert bracket
    inside, *conditions = split(bracket.items, "|")
    bodies = [run.value(part, bracket.end - 1) for part in split(inside, ",")]
    given = [run.value(part, bracket.end - 1) for c in conditions for part in split(c, ",")]
    count = 2 if name.text.lower() == "cov" else 1
    if len(bodies) != count or any(node.kind != Kind.NAME for node in given):
        raise run.refusal(name, "write an expectation as E[…] or E[… | x]")
    if name.subscripts:
        problem = f"{name.text} takes no subscript: give each law in where, and write E[… | x] to "
        raise run.refusal(name, problem + "hold x fixed")

    if bracket.items[1:] and run.sees("^"):
        question = _power_question(run, name, bracket)
        # To a statistician, E(X - m)^2 is the mean of a square.
        if bracket.opening == "(" and has(bracket.items, "+", "-"):
            raise question
        run.source.doubt(name.start, question.problem, *question.fixes)

    def mean(body: Node) -> Node:
        return Node(Kind.EXPECT, "", (body, *dict.fromkeys(given)))

    if name.text == "E":
        return mean(bodies[0])
    centred = [Node(Kind.ADD, "+-", (body, mean(body))) for body in bodies]
    square = Node(Kind.POW, "", (centred[0], Node(Kind.NUMBER, "2")))
    return mean(square if count == 1 else product_of(centred))
