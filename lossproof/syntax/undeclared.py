"""Questions about letters whose role decides the verdict, and which nothing declares."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from lossproof.syntax.draft import VARYING, Draft, names_in
from lossproof.syntax.errors import Ambiguous, NotationError, Place
from lossproof.syntax.names import listed, unprimed
from lossproof.syntax.problem import Doubt, Problem
from lossproof.syntax.source import assuming
from lossproof.syntax.spellings import sigmoid_fixes
from lossproof.syntax.tree import (
    DERIVATIVES,
    RANGES,
    ZERO,
    Kind,
    Node,
    unsigned,
    whole_numbers,
)

_T = Node(Kind.NAME, "T")
_LETTERS = (Kind.NAME, Kind.MEMBER)


def find_transposes(draft: Draft) -> None:
    """^T transposes, unless T is also a number, such as a temperature, and there is no array."""
    nodes = list(draft.nodes())
    is_number = nodes.count(_T) > sum(n.kind == Kind.POW and n.args[1] == _T for n in nodes)

    def changed(node: Node) -> Node:
        if node.kind != Kind.POW or node.args[1] != _T:
            return node
        is_power = is_number and not _has_array(node.args[0], draft)
        is_power = is_power or not names_in(node.args[0])
        return node if is_power else Node(Kind.TRANSPOSE, "", node.args[:1])

    if _T in nodes:
        draft.change(changed)


def _whole_letters(node: Node, draft: Draft) -> Iterator[Node]:
    """The letters that stand in a formula as a whole, and so might be arrays."""
    if node.kind in _LETTERS:
        yield node
    elif node.kind != Kind.ENTRY and (node.kind, node.text) != (Kind.CALL, "norm"):
        for arg in node.args[:1] if node.kind in RANGES else node.args:
            yield from _whole_letters(arg, draft)


def _has_array(node: Node, draft: Draft, depth: int = 0) -> bool:
    bodies = {head.text: body for head, body in draft.definitions if head.kind == Kind.NAME}
    ranks = {array.name: len(array.sizes) for array in draft.arrays}
    return any(
        ranks.get(letter.text, 0) > len(letter.args)
        or (
            letter.text in bodies
            and not letter.args
            and depth < len(bodies)
            and _has_array(bodies[letter.text], draft, depth + 1)
        )
        for letter in _whole_letters(node, draft)
    )


def ask_shapes(draft: Draft) -> None:
    """A letter that is transposed, bold, or a capital beside an array needs a shape."""
    roles = draft.roles
    numbers = {*roles.constants, *roles.indices, *draft.real, *draft.whole, *roles.arrays}
    numbers |= draft.defined_names()
    numbers |= {arg.text for head, _ in draft.definitions for arg in head.args}
    for node in draft.nodes():
        is_bound = node.kind == Kind.COMPARE and bool({"<", ">"} & set(node.text))
        numbers |= {side.text for side in node.args if is_bound and side.kind == Kind.NAME}
        numbers |= {name for count in whole_numbers(node) for name in names_in(count)}
    numbers |= {name for array in draft.arrays for size in array.sizes for name in names_in(size)}
    possible = (letter for node in draft.nodes() for letter in _may_be_arrays(node, draft))
    needed = [letter for letter in possible if letter.text not in numbers]
    if needed:
        letters = {letter.text: letter for letter in sorted(needed, key=str)}
        raise _shape_question(draft, list(letters.values()))


def _may_be_arrays(node: Node, draft: Draft) -> list[Node]:
    is_vector = node.kind == Kind.TRANSPOSE or (
        node.kind == Kind.CALL and node.text in ("norm", "softmax", "diag")
    )
    if is_vector and not _has_array(node.args[0], draft):
        return [letter for letter in _whole_letters(node.args[0], draft) if letter.text != "e"]
    if node.kind in (Kind.GRAD, Kind.HESSIAN) and not _has_array(node.args[1], draft):
        return [node.args[1]]
    if node.kind != Kind.MUL:
        return []
    letters = [factor for factor in map(unsigned, node.args) if factor.kind == Kind.NAME]
    bold = [letter for letter in letters if letter.text in draft.seen.bold]
    if _has_array(node, draft):
        return bold + [letter for letter in letters if letter.text[0].isupper()]
    if any(factor.kind == Kind.TRANSPOSE for factor in node.args):
        after = [b for a, b in pairwise(node.args) if a.kind == Kind.TRANSPOSE]
        return bold + [n for n in letters if n.text[0].isupper() or n in after]
    return bold if bold[1:] else []


def _shape_question(draft: Draft, letters: list[Node]) -> Ambiguous:
    written, names = draft.roles.source.written, [letter.text for letter in letters]
    unused = "D" if "d" in draft.roles.numbers else "d"
    size = draft.arrays[0].sizes[-1] if draft.arrays else unused

    def shape(letter: Node, rows: object, length: object) -> str:
        if letter.text == "I":
            return f"I in R^({size}, {size}), I[i, j] := ind(i = j)"
        if letter.text[0].isupper() and not letter.args:
            return f"{letter.text} in R^({rows}, {size})"
        return f"{letter} in R^({length})" if " " in str(length) else f"{letter} in R^{length}"

    # The last vector may have as many entries as the matrix has rows, as y has in Xw - y.
    sizes = [("n", "n"), ("n", size)] if names[0][0].isupper() else []
    choices = dict.fromkeys(
        (*(shape(letter, rows, size) for letter in letters[:-1]), shape(letters[-1], rows, last))
        for rows, last in [(size, size), *sizes]
    )
    fixes = [assuming(written, ", ".join(items), *items) for items in choices]
    if draft.arrays:
        label = f"{listed(names)}: {'numbers' if names[1:] else 'a number'}"
        fixes.append(assuming(written, label, *(f"{name} in R" for name in names)))
    return Ambiguous(f"what is the shape of {listed(names)}?", draft.place_of(names[0]), fixes)


def ask_random(problem: Problem, draft: Draft) -> None:
    """Each letter under E is random or it is not, and the verdict depends on which."""
    if not any(node.kind == Kind.EXPECT for node in problem.nodes()):
        return
    declared, source = problem.declarations, draft.roles.source
    trees = [problem.expand(line.node) for line in problem.lines]
    given = [problem.expand(assumption.node) for assumption in problem.assumptions]
    nodes = [node for tree in trees + given for node in tree.walk()]
    means = [node for node in nodes if node.kind == Kind.EXPECT]
    random = {variable.name for variable in declared.random}
    settled = {*random, *declared.constants, *problem.whole_names(), *draft.real, "e", "pi"}
    settled |= {unprimed(node.args[1].text) for node in nodes if node.kind in (*VARYING, *RANGES)}
    settled |= {name for v in declared.random for p in v.parameters for name in draft.reached(p)}
    inside = {unprimed(n.text): n for mean in means for n in mean.walk() if n.kind in _LETTERS}
    alone = {
        unprimed(part.text) for mean in means for part in _alone(mean) if part.kind in _LETTERS
    }
    outside = {unprimed(letter.text) for tree in trees for letter in _outside(tree)}
    fixed = [n for n in inside if n not in settled and n[0].islower() and n in outside - alone]
    if random and fixed:
        source.conventions.append(
            f"{listed([f'`{n}`' for n in fixed])}: not random, since it also stands outside E."
        )
    open_names = [name for name in inside if name not in settled and not (random and name in fixed)]
    if not open_names:
        return
    likely = [name for name in open_names if name in alone or name[0].isupper()]
    names = likely or [name for name in open_names if name not in fixed][:1] or open_names[:1]
    laws = (f"{unprimed(inside[name])} ~ any" for name in names)
    subject, verb = listed(names), "are" if names[1:] else "is"
    fixes = [assuming(source.written, f"{subject} {verb} random", *laws)]
    if random or open_names[1:]:  # Under E, something is random.
        fixes += (assuming(source.written, f"{n} is not random", f"constant({n})") for n in names)
    raise Ambiguous(f"{verb} {subject} random?", draft.place_of(names[0]), fixes)


def _alone(mean: Node) -> list[Node]:
    """What is given in an expectation, and its body if that has only one letter."""
    letters = {
        unprimed(n.text): n for n in mean.args[0].walk() if n.kind in _LETTERS and n.text != "e"
    }
    body = unsigned(mean.args[0])
    return [*mean.args[1:], body, *(letters.values() if len(letters) == 1 else ())]


def _outside(node: Node) -> Iterator[Node]:
    """The letters that stand outside every expectation."""
    if node.kind in _LETTERS:
        yield node
    if node.kind != Kind.EXPECT:
        for arg in node.args:
            yield from _outside(arg)


def check_declared(problem: Problem, given: list[Node]) -> None:
    """Refuse h' of a function that is not smooth, and E[… | x] of an x that is not random."""
    declared = problem.declarations
    random = {variable.name for variable in declared.random}
    for variable in declared.random:
        parts = [part for node in variable.parameters for part in problem.expand(node).walk()]
        if other := min({part.text for part in parts} & random - set(variable.given), default=None):
            raise NotationError(
                f"the law of {variable.name} depends on the random variable {other}, so write "
                f"{variable.name} | {other} ~ …",
                Place(None),
            )
    roots = [(line.number, line.node) for line in problem.lines] + [(None, node) for node in given]
    for line, root in roots:
        for node in problem.expand(root, line).walk():
            name = node.text.rstrip("'")
            if node.kind == Kind.APPLY and name != node.text and name not in declared.smooth:
                fix = assuming(problem.written, f"{name} is any smooth function", f"smooth({name})")
                question = (
                    f"what is {name}? {node.text} needs its definition, or smooth({name}), in where"
                )
                raise Ambiguous(question, Place(line), [fix])
            if node.kind == Kind.EXPECT and not all(arg.text in random for arg in node.args[1:]):
                problem_text = "what is given in E[… | …] must be a random variable, as in x ~ any"
                raise NotationError(problem_text, Place(line))


def _is_added_once(name: str, draft: Draft) -> bool:
    """Whether it may stand for terms that do not matter."""
    letter, nodes = Node(Kind.NAME, name), list(draft.nodes())
    sides = [side for statement in draft.statements for side in statement.sides[1:]]
    return nodes.count(letter) == 1 and any(s.kind == Kind.ADD and letter in s.args for s in sides)


def doubt_usual_assumptions(draft: Draft) -> None:
    """Writers do not say that n is a whole number, or that 0 log 0 is 0."""
    source = draft.roles.source
    powers = (node for node in draft.nodes() if node.kind == Kind.POW)
    exponents = {power.args[1] for power in powers if power.args[1].text in ("n", "N", "k", "m")}
    for piece in draft.pieces():
        node = piece.node
        is_count = node.kind == Kind.COMPARE and node.args[0] in exponents
        if is_count and node.text in ("<=", ">=") and node.args[1].text.isdigit():
            letter = node.args[0].text
            fix = assuming(source.written, "It is", f"{letter} in Z")
            source.doubt(piece.start, f"is `{letter}` a whole number?", fix)
        if any(part.text.startswith("log") and part.args[:1] == (ZERO,) for part in node.walk()):
            fix = assuming(source.written, "It does", "0*log(0) = 0")
            source.doubt(piece.start, "does 0 log 0 count as 0?", fix)


def doubt_letters(draft: Draft) -> None:
    """π may be the number or a probability, and a name such as n_+ may have a usual meaning."""
    source = draft.roles.source
    said = {*source.written.symbols, *draft.real, *draft.roles.indices, *draft.roles.random}
    said |= {name for node in draft.conditions for name in names_in(node)}
    said |= {node.text for head, _ in draft.definitions for node in head.walk()}
    said |= draft.variables() | {*draft.roles.arrays, *draft.roles.constants, *draft.whole, "e"}
    said |= {name for node in draft.nodes() for n in whole_numbers(node) for name in names_in(n)}
    first = draft.statements[0]
    start = first.sides[0] if first.sides else first.pieces[0].node
    for name in sorted({node.text for node in draft.nodes() if node.kind == Kind.NAME} - said):
        is_usual = name.endswith(("_hat", "_pos", "_neg")) or start.kind in DERIVATIVES
        is_usual |= name == "sigma" and any(node.text == "sigmoid" for node in draft.nodes())
        if name == "pi":
            meanings = {
                "The number 3.14…": "constant(pi)",
                "A probability": "0 < pi < 1",
                "Any number": "pi in R",
            }
        elif name == "mu" and draft.random:
            variable = draft.random[0].name
            meanings = {f"The mean of {variable}": f"mu = E[{variable}]", "Any number": "mu in R"}
        elif (
            name.endswith(("_prime", "_bar", "const"))
            or name == "C"
            or (name == "d" and start.kind == Kind.MUL and start.args[0].text == "d")  # d log p
            or (name in ("c", "k", "K") and _is_added_once(name, draft))
            or (is_usual and name not in draft.reached(start))
        ):
            meanings = {"Any number": f"{name} in R"}
        else:
            continue
        fixes = tuple(assuming(source.written, label, item) for label, item in meanings.items())
        fixes = (*sigmoid_fixes(source), *fixes) if name == "sigma" else fixes
        source.doubts.append(Doubt(f"what does `{name}` stand for?", fixes, draft.place_of(name)))
