"""Which equations define a name, and what r, r(c) and r'(c) then stand for."""

from __future__ import annotations

import itertools
from dataclasses import replace

from lossproof.syntax.draft import Draft, Statement, names_in
from lossproof.syntax.names import BUILT_IN, LOG_LIKELIHOODS, is_plain
from lossproof.syntax.tree import BINDERS, DERIVATIVES, EULER, ONE, STATEMENTS, ZERO, Kind, Node
from lossproof.syntax.where import is_head

# The subscripts that mark the solution for a letter.
_SOLUTIONS = {"hat", "star", "opt", "ml", "mle", "map", "min", "max"}


def find_definitions(draft: Draft) -> None:
    _from_where(draft)
    _mark_solutions(draft)
    if not draft.roles.source.written.strict:
        _from_text(draft)
    _resolve(draft)


def _equated(condition: Node) -> Node | None:
    is_equation = condition.kind == Kind.COMPARE and condition.text == "="
    return condition.args[0] if is_equation else None


def _differentiated(draft: Draft, roots: list[Node]) -> set[str]:
    """The names that stand in a derivative, or carry a prime."""
    found: set[str] = set()
    for node in (node for root in roots for node in root.walk()):
        if node.kind in DERIVATIVES:
            found |= draft.reached(node) - {node.args[1].text}
        elif node.kind == Kind.APPLY and node.text.endswith("'"):
            found.add(node.text.rstrip("'"))
    return found


def _from_where(draft: Draft) -> None:
    """An equation defines a function. It defines a name too, if the name must follow a variable."""
    heads = [head for condition in draft.conditions if (head := _equated(condition))]
    if EULER in heads:
        raise draft.error("e", "e is Euler's number; give this quantity another letter")
    declared = {*draft.roles.random, *draft.roles.constants, *draft.roles.smooth, *draft.whole}
    declared |= draft.defined_names()
    declared |= {name for a in draft.arrays for size in a.sizes for name in size.free_names()}
    declared |= {n.args[1].text for n in draft.nodes() if n.kind in (Kind.ARGMIN, Kind.ARGMAX)}
    candidates = [
        condition
        for condition in draft.conditions
        if (head := _equated(condition)) and is_head(head) and head.text not in declared
        if [other.text for other in heads].count(head.text) == 1
    ]
    trial = replace(
        draft, definitions=[*draft.definitions, *((c.args[0], c.args[1]) for c in candidates)]
    )
    varying = draft.variables() | {*draft.roles.arrays, *draft.roles.random}
    primed = {n.text.rstrip("'") for n in draft.nodes() if n.kind == Kind.APPLY and "'" in n.text}
    for condition in candidates:
        head, body = condition.args
        reached = trial.reached(body)
        follows = bool(reached & varying) or (head.text in primed and bool(reached))
        follows &= body.kind != Kind.NAME  # y = x may as well name the point
        follows |= head.kind == Kind.MEMBER and any(n.kind == Kind.IND for n in body.walk())
        if head.text not in reached and (head.kind == Kind.APPLY or follows):
            draft.conditions.remove(condition)
            draft.definitions.append((head, body))
            if head.kind != Kind.APPLY:
                draft.roles.source.conventions.append(f"The equation in where defines `{head}`.")


def _mark_solutions(draft: Draft) -> None:
    """Read θ̂ as θ, where θ was the unknown and the two never share a line."""
    lines = [names_in(statement.node) for statement in draft.statements]
    said = {name for node in draft.given() for name in names_in(node)}
    for name in sorted(set().union(*lines) - said):
        letter, _, mark = name.rstrip("_").partition("_")
        first = next((k for k, names in enumerate(lines) if letter in names), None)
        is_marked = {*mark.lower().split("_")} <= _SOLUTIONS
        is_marked &= not {f"{letter}_min", f"{letter}_max"} <= set().union(*lines)
        if not is_marked or first is None or any({letter, name} <= names for names in lines):
            continue
        sides = draft.statements[first].sides
        is_unknown = not (sides and sides[0].text == letter and letter not in names_in(sides[1]))
        if is_unknown and not any(name in names for names in lines[:first]):
            _rename(draft, name, letter)


def _rename(draft: Draft, name: str, letter: str) -> None:
    def renamed(node: Node) -> Node:
        is_solution = node.kind in (Kind.NAME, Kind.MEMBER) and node.text == name
        return Node(node.kind, letter, node.args, look=node) if is_solution else node

    draft.change(renamed)
    draft.roles.source.conventions.append(f"`{name}` is read as the unknown `{letter}`.")


def split_lists(draft: Draft) -> None:
    """A text may open with a list such as w = 2, x = 3. Each item counts as a line."""
    statements, place = draft.statements, 0
    while place < len(statements):
        statement, node = statements[place], statements[place].node
        if not names_in(node):  # A calculation with numbers may stand before the list.
            place += 1
            continue
        following = statements[place + 1 : place + 2]
        items = node.args if node.kind == Kind.AND and not statement.opening else (node,)
        sides = [Statement([replace(statement.pieces[0], node=item)]).sides for item in items]
        heads = [own[0].text for own in sides if own and is_head(own[0])]
        # At the end of the text, the last item may be what is worked out from the others.
        ends_in_claim = not following and heads == [own[0].text for own in sides[:-1] if own]
        ends_in_claim |= bool(_differentiated(draft, [items[-1]]) & {*heads[: len(items) - 1]})
        if len({*heads}) < len(items) - ends_in_claim:
            return
        is_used = _differentiated(draft, [other.node for other in following]) & {*heads}
        is_example = is_used or _is_worked_example(statements[place:])
        if following and following[0].arrow and not is_example:
            return
        earlier = [other.node for other in statements[:place]]
        is_restated = any(_equated(part) in [own[0] for own in sides if own] for part in earlier)
        is_in_claim = bool(_differentiated(draft, earlier)) or not following
        if (
            items[1:]
            and (is_restated or is_in_claim)
            and {*heads} & set().union(*map(names_in, earlier))
        ):
            return  # These values may be a solution. They hold together, and define nothing.
        if items[1:]:
            piece = replace(statement.pieces[0], signs=())
            statements[place : place + 1] = (Statement([replace(piece, node=i)]) for i in items)
        place += len(items)


def _is_worked_example(statements: list[Statement]) -> bool:
    """Whether it gives letters their values, and arrows then lead to a new name."""
    first, *rest = statements
    items = first.node.args if first.node.kind == Kind.AND else (first.node,)
    are_values = all(i.text[:1] == "=" and not names_in(i.args[1]) for i in items)
    if first.opening or not are_values:
        return False
    run = list(itertools.takewhile(lambda statement: statement.arrow == "=>", rest))
    equations = (part for s in run for part in s.node.walk() if part.text[:1] == "=")
    named = (part.args[0] for part in equations if part.args[0].kind == Kind.NAME)
    return any(name.text not in names_in(first.node) for name in named)


def _from_text(draft: Draft) -> None:
    """A name before the first = is defined, if its line goes on or the name is used later."""
    roles = draft.roles
    determined = {*roles.random, *roles.constants, *roles.smooth, *draft.whole}
    determined |= {name for c in draft.conditions if _equated(c) for name in names_in(c)}
    in_where = {name for node in draft.given() for name in names_in(node)}
    in_text, in_claims, is_solving = set[str](), set[str](), False
    for place, statement in enumerate(draft.statements):
        sides, later = statement.sides, draft.statements[place + 1 :]
        if sides and sides[0].text not in determined and _may_define(draft, statement):
            head, is_new = sides[0], sides[0].text not in in_text
            is_new |= head.text not in in_claims and _is_only_value(draft, statement, later)
            # While an equation is being solved, a new name is more likely that of the unknown.
            statement.is_definition = (
                _is_differentiated(draft, statement, later, is_new and head.text not in in_where)
                and (is_new or not is_solving)
            ) or (is_new and not is_solving and _defines(draft, statement, later, in_where))
            if statement.is_definition:
                _check_result(draft, statement)
                draft.definitions.append((head, sides[1]))
                line = statement.pieces[0].line
                roles.source.given.append(f"Line {line} defines `{head}`, and was not checked.")
        in_text |= names_in(statement.node)
        in_claims |= set() if statement.is_definition else draft.reached(statement.node)
        is_derivative = bool(_differentiated(draft, [statement.node])) and ZERO not in sides
        unknowns = draft.reached(statement.node) - draft.defined_names()
        is_solving = (is_solving or bool(unknowns)) and not (
            statement.is_definition or is_derivative
        )
        is_solving |= bool(unknowns and later and later[0].arrow and not statement.is_definition)


def _check_result(draft: Draft, statement: Statement) -> None:
    """A number in the last line is meant as an answer, and a definition would go unchecked."""
    head, value, *rest = statement.sides
    if statement is draft.statements[-1] and not (rest or names_in(value)):
        source, name, number = draft.roles.source, statement.start_of(0), statement.start_of(1)
        start = source.lines[source.line(name) - 1][0]
        raise source.question(
            name,
            f"is {head} the value that was worked out before it?",
            source.edited("It is", [(start if statement.arrow else name, number, " = ")]),
            source.edited(f"It only defines {head}", [(name, number, f"{head} := ")]),
        )


def _is_only_value(draft: Draft, statement: Statement, later: list[Statement]) -> bool:
    """Whether it is p = 0.8, for a formula in p that is used later, and p gets no other value."""
    head, body = statement.sides[:2]
    parameters = {arg for function, _ in draft.definitions for arg in function.args}
    is_used = any(head.text in draft.reached(other.node) for other in later)
    is_set_again = any(_equated(part) == head for other in later for part in other.node.walk())
    is_value = head.kind == Kind.NAME and not names_in(body) and not statement.arrow
    return is_value and is_used and not is_set_again and head not in parameters


def _may_define(draft: Draft, statement: Statement) -> bool:
    head, body = statement.sides[:2]
    taken = draft.reached(body) | draft.defined_names()
    if not is_head(head) or head.text in taken or statement.opening:
        return False
    is_probability = head.text.startswith("P(") or (head.kind, head.text) == (Kind.APPLY, "P")
    about_random = bool(head.kind == Kind.APPLY and names_in(head) & draft.roles.random)
    about_random |= any(f"({name})" in head.text for name in draft.roles.random)
    is_probability &= head.text not in draft.roles.differentiated
    return not (is_probability or about_random or "_prime" in head.text)


def _is_differentiated(
    draft: Draft, statement: Statement, later: list[Statement], is_new: bool
) -> bool:
    """Whether a later derivative holds the name. One that is not new must follow its variable."""
    head, body = statement.sides[:2]
    roots = [other.node for other in later]
    derivatives = (node for root in roots for node in root.walk() if node.kind in DERIVATIVES)
    follows = any(node.args[1].text in draft.reached(body) for node in derivatives)
    return head.text in _differentiated(draft, roots) and (is_new or follows)


def _defines(
    draft: Draft, statement: Statement, later: list[Statement], in_where: set[str]
) -> bool:
    head, body, *rest = statement.sides
    is_used = any(head.text in draft.reached(other.node) for other in later)
    is_value = not draft.reached(body) - draft.defined_names()
    if body.kind == Kind.NAME or (head.text in in_where and not (is_value and is_used)):
        return False
    if not (rest or later):  # At the end of a calculation, it names the result.
        earlier = [other.node for other in draft.statements[:-1]]
        return is_value and bool(earlier) and not _differentiated(draft, earlier)
    if rest or later[0].arrow == "<=>":
        return bool(rest)
    is_used |= head.text == "L" and any(side.text in LOG_LIKELIHOODS for side in later[0].sides[:1])
    is_example = is_value and (bool(statement.arrow) or _is_worked_example([statement, *later]))
    return (is_used or is_value) and (head.kind == Kind.APPLY or not later[0].arrow or is_example)


def _resolve(draft: Draft) -> None:
    """Each use of a defined function becomes a call, and each prime a derivative."""
    defined = {head.text: (head, body) for head, body in draft.definitions}
    helpers: dict[str, tuple[Node, Node]] = {}

    def resolved(node: Node) -> Node:
        name = node.text.rstrip("'")
        head, body = defined.get(name, (None, None))
        if node.kind == Kind.NAME and head and head.kind == Kind.APPLY:
            return Node(Kind.CALL, name, head.args)
        if node.kind != Kind.APPLY:
            return node
        order = len(node.text) - len(name)
        if head and body and head.kind != Kind.APPLY:
            return _of_name(draft, node, head, order)
        if head or name in BUILT_IN:
            call = Node(Kind.CALL, name, node.args or (head.args if head else ()), node.look)
            return _of_function(draft, call, order, helpers)
        return node if node.args else Node(Kind.NAME, name + "_prime" * order)

    draft.change(resolved)
    draft.definitions += helpers.values()


def _of_name(draft: Draft, use: Node, head: Node, order: int) -> Node:
    """y', y(x) or y'(x), where y is defined as a formula in x."""
    letters = draft.reached(head) - draft.defined_names()
    named = [
        arg.text for arg in use.args if arg.kind == Kind.NAME and arg.text in draft.reached(head)
    ]
    if len(named) != len(use.args):
        problem = f"{head} is defined without arguments; to write {use}, define {head}(x) = …"
        raise draft.error(head.text, problem)
    if order and len(named or letters) != 1:
        problem = f"name the variable of the derivative {use.text}, as in d{head}/dx"
        raise draft.error(head.text, problem)
    node = head
    for _ in range(order):
        node = Node(Kind.DIFF, "", (node, Node(Kind.NAME, min(named or letters))))
    return node


def _of_function(
    draft: Draft, call: Node, order: int, helpers: dict[str, tuple[Node, Node]]
) -> Node:
    """r'(2c) is the derivative of r, taken at 2c. So r' is defined, and then called."""
    if not order:
        return call
    if len(call.args) != 1 or not is_plain(call.text):
        raise draft.error(call.text, f"name the variable of this derivative of {call.text}")
    head = next((head for head, _ in draft.definitions if head.text == call.text), None)
    variable = head.args[0] if head else Node(Kind.NAME, "t")
    is_direct = call.args[0] == variable or (not head and call.args[0].kind == Kind.NAME)
    is_direct = is_direct and call.args[0].text not in {
        *draft.roles.random,
        *draft.roles.arrays,
        "e",
    }
    variable = call.args[0] if is_direct else variable
    node = Node(Kind.CALL, call.text, (variable,))
    for _ in range(order):
        node = Node(Kind.DIFF, "", (node, variable))
    if is_direct:
        return node
    name = call.text.replace("sigmoid", "sigma") + "_prime" * order
    helpers[name] = Node(Kind.CALL, name, (variable,)), node
    return Node(Kind.CALL, name, call.args)


def define_means(draft: Draft) -> None:
    """ȳ beside a family y that is summed is its mean, unless `where` says what it is."""
    names = {node.text for node in draft.nodes() if node.kind == Kind.NAME}
    equations = [c for c in draft.conditions if c.kind in STATEMENTS and "=" in c.text.split()]
    # In p = ȳ, it is p that gets a value.
    naming = [
        c
        for c in equations
        if c.args[0].kind == Kind.NAME and c.args[0].text not in names_in(c.args[-1])
    ]
    said = {c.args[0].text for c in naming}
    said |= {name for node in equations if node not in naming for name in names_in(node)}
    said |= {*draft.real, *draft.roles.constants, *(head.text for head, _ in draft.definitions)}
    for name in sorted(name for name in names - said if name.endswith("_bar")):
        sums = {
            total.args[2:]: member
            for total in draft.nodes()
            if total.kind in BINDERS
            for member in total.args[0].walk()
            if member.text == name.removesuffix("_bar") and member.args == total.args[1:2]
        }
        if len(sums) == 1 and (bounds := min(sums, key=str))[0] == ONE:
            total = Node(Kind.SUM, "", (sums[bounds], *sums[bounds].args, *bounds))
            draft.definitions.append(
                (Node(Kind.NAME, name), Node(Kind.DIV, "", (total, bounds[1])))
            )
            draft.roles.source.conventions.append(
                f"`{name}` is read as the mean of `{sums[bounds]}`."
            )
