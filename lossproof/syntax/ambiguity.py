"""Refuse a derivation that parses, but that a reader would take to mean something else."""

from __future__ import annotations

import itertools

from lossproof.syntax.errors import Ambiguous, NotationError, Place
from lossproof.syntax.expansion import quantities
from lossproof.syntax.names import OBSERVATION, Parts, is_plain, listed, parts, unprimed
from lossproof.syntax.problem import Problem, Step
from lossproof.syntax.source import Source, assuming
from lossproof.syntax.spellings import sigmoid_fixes
from lossproof.syntax.tree import BINDERS, DERIVATIVES, OPTIMA, RANGES, Kind, Node, whole_numbers


def _derivatives(step: Step) -> list[Node]:
    sides = filter(None, (step.before, step.after))
    return [node for side in sides for node in side.walk() if node.kind in DERIVATIVES]


def check_dependence(problem: Problem, steps: list[Step]) -> list[str]:
    """Ask about dy/dx and diff(u*v, x), which are 0 unless the letters depend on x.

    Other letters under a derivative are held fixed. The result is a sentence that says so.
    """

    def names(node: Node) -> set[str]:
        own = {unprimed(node.text)} if node.kind in (Kind.NAME, Kind.MEMBER) else set()
        if node.kind in DERIVATIVES:
            # By the chain rule, it also depends on what its variable is defined by.
            return names(node.args[0]) | (names(node.args[2]) if node.args[2].args else set())
        return own.union(*map(names, node.args))

    found = [
        (step.line, unprimed(node.args[1].text), node.args[0])
        for step in steps
        for node in _derivatives(step)
    ]
    occurring = {x for _, x, body in found if x in names(body)}
    constants = {*problem.written.symbols, *problem.declarations.constants}
    letters = {
        n.args[0].text
        for n in problem.nodes()
        if n.kind in DERIVATIVES and n.args[0].kind in (Kind.NAME, Kind.MEMBER)
    }
    held: set[str] = set()
    counts = (
        {
            name
            for node in problem.nodes()
            for count in whole_numbers(node)
            for name in count.free_names()
        }
        if found
        else set()
    )
    for line, x, body in found:
        others = _quantities(body) - {x, *constants}
        is_written = body.kind in (Kind.NAME, Kind.MEMBER) and unprimed(body.text) in letters
        if others and (x not in occurring or is_written):
            name, several = min(others), len(others) > 1
            label = f"{'None of them depends' if several else 'It does not depend'} on {x}"
            fix = assuming(problem.written, label, f"constant({', '.join(sorted(others))})")
            asked = f"how {'do' if several else 'does'} {listed(sorted(others))} depend on {x}?"
            question = (
                f"{asked} Define {'them' if several else 'it'} in where, as in {name} := {x}^2"
            )
            sigmoid = sigmoid_fixes(Source(problem.written)) if name == "sigma" else []
            raise Ambiguous(question, Place(line), [*sigmoid, fix])
        held |= others
    held -= {x for _, x, _ in found} | counts
    letters_held = ", ".join(f"`{name}`" for name in sorted(held))
    return [f"The derivatives hold {letters_held} fixed."] if held else []


def check_derivatives(problem: Problem, steps: list[Step]) -> None:
    """Refuse diff(y, x) where y = x^2: a reader could take y as fixed, or as following x.

    An equation that gives the variable's own value, as in c = eta, only names the point.
    """
    equations = [e for a in problem.assumptions for e in _equations(problem.expand(a.node))]
    for step in steps:
        # An earlier line such as y = x^2 reads as an assumption of those that follow from it.
        earlier = _equations(step.before) if step.before else []
        stated = [e for e in earlier if all(part.kind not in DERIVATIVES for part in e.walk())]
        equations += [e for e in stated if e.args[0].kind == Kind.NAME]
        for node in _derivatives(step):
            body, variable = node.args[:2]
            name = unprimed(variable.text)
            tied = {name}
            ties = [e for e in equations if unprimed(e.args[0]) != unprimed(variable)]
            while tie := next((e for e in ties if tied & _quantities(e)), None):
                ties.remove(tie)
                tied |= _quantities(tie)
                # The other members of a family are tied to the one that varies.
                held = _quantities(body) - ({name} if variable.kind == Kind.NAME else set())
                if other := min(_quantities(tie) & held, default=None):
                    raise NotationError(
                        f"where {unprimed(tie)}, the derivative in "
                        f"{unprimed(variable)} could hold {other} fixed or let it follow. To let "
                        "it follow, define it with :=; to hold it fixed, take the derivative in "
                        "a check without that equation",
                        Place(step.line),
                    )


def _equations(node: Node) -> list[Node]:
    if node.kind == Kind.COMPARE:
        return [node] if "=" in node.text.split() else []
    statements = {Kind.AND: node.args, Kind.OR: node.args, Kind.FORALL: node.args[:1]}.get(
        node.kind, ()
    )
    return [equation for part in statements for equation in _equations(part)]


def _quantities(node: Node) -> set[str]:
    return set(map(unprimed, quantities(node)))


def check_names(problem: Problem) -> None:
    """Refuse names that a reader of the typeset page would take for something else."""
    named = (n for n in problem.nodes() if n.kind in (Kind.NAME, Kind.MEMBER) and not n.look)
    nodes = list(dict.fromkeys(named))
    indices = {n.args[1].text for n in problem.nodes() if n.kind in RANGES}
    indices |= {
        a.text for head, _ in problem.definitions if head.kind == Kind.MEMBER for a in head.args
    }
    functions = {head.text for head, _ in problem.definitions if head.kind == Kind.CALL}
    functions |= problem.declarations.functions
    printed: dict[Parts, Node] = {}
    for node in nodes + [Node(Kind.NAME, name) for name in sorted(filter(is_plain, functions))]:
        if node.args and node.text in functions:
            raise NotationError(f"one name cannot be both {node} and {node.text}(…)")
        if (other := printed.setdefault(parts(node.text, node.args), node)) != node:
            raise NotationError(f"{other} and {node} would be printed alike; use one of them")
        if hidden := sorted(indices.intersection(parts(node.text).subscripts)):
            raise NotationError(
                f"{node.text} is one symbol, and does not change with the index {hidden[0]}; "
                f"for a family, put the index in square brackets: [{hidden[0]}]"
            )
    families: dict[tuple[Parts, int], str] = {}
    for node in nodes:
        if node.kind == Kind.MEMBER:
            key = parts(node.text), len(node.args)
            if (name := families.setdefault(key, node.text)) != node.text:
                raise NotationError(f"the families {name} and {node.text} would be printed alike")
    calls = {node.text for node in problem.nodes() if node.kind in (Kind.CALL, Kind.APPLY)}
    if calls >= {"sigma", "sigmoid"}:
        raise NotationError("the functions sigma and sigmoid would be printed alike; rename sigma")
    _check_lookalike_members(problem)


def check_uses(problem: Problem, given: list[Node], paired: set[str]) -> None:
    """Refuse y beside y[i], unless y is an array. In a sum over (x, y), these are `paired`."""

    def uses(node: Node) -> list[Node]:
        if node.kind == Kind.TABLE and node.text not in arrays:
            raise NotationError(
                f"{node.text} is defined by its members, so it takes an index; to use it whole, "
                f"declare its shape, as in {node.text} in R^n"
            )
        own = [node] if node.kind in (Kind.NAME, Kind.MEMBER, Kind.APPLY) else []
        if node.kind in OPTIMA:  # its variable may stand for a whole family
            return uses(node.args[0])
        args = node.args
        if node.kind == Kind.DIFF and args[1].args:  # the third stands for a whole family
            args = args[:2] + args[2].args[:1]
        return own + [use for arg in args for use in uses(arg)]

    # The variable of a derivative may be a defined array.
    arrays = {array.name for array in problem.declarations.arrays}
    arrays |= {head.text for head, _ in problem.definitions if arrays and head.kind == Kind.NAME}
    first = {name: Node(Kind.MEMBER, name, (OBSERVATION,)) for name in paired}
    # In h(x) > 0, x stands for any argument; and so does a parameter in its definition.
    local = {assumption.node: set(assumption.arguments) for assumption in problem.assumptions}
    local |= {
        head: {arg.text for arg in head.args}
        for head, _ in problem.definitions
        if head.kind == Kind.CALL
    }
    roots = [*(line.node for line in problem.lines), *given]
    for node in (
        u for root in roots for u in uses(problem.expand(root)) if u.text not in local.get(root, ())
    ):
        name = unprimed(node.text).rstrip("'")
        if name not in arrays and len((other := first.setdefault(name, node)).args) != len(
            node.args
        ):
            raise NotationError(f"one name cannot be both {unprimed(other)} and {unprimed(node)}")


def _check_lookalike_members(problem: Problem) -> None:
    """Refuse x1 beside a sum of x[k] from 1, where it would be read as the first term."""
    symbols = {parts(node.text): node for node in problem.nodes() if node.kind == Kind.NAME}
    for total in (node for node in problem.nodes() if node.kind in BINDERS):
        body, index, low, high = total.args
        first = int(low.text) if low.text.isdecimal() else 10
        places = [low, high, *(Node(Kind.NUMBER, str(k)) for k in range(first, 10))]
        # With the index i, a member is printed with a superscript.
        families = [n.text for n in body.walk() if n.kind == Kind.MEMBER and n.args == (index,)]
        for family, place in itertools.product(dict.fromkeys(families), places):
            member = Node(Kind.MEMBER, family, (place,))
            if index.text != "i" and (symbol := symbols.get(parts(family, (place,)))):
                raise NotationError(f"{symbol} and {member} would be printed alike; write {member}")
