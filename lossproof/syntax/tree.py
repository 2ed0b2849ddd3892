"""The tree that is both proved and typeset. It keeps a formula exactly as it was written."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum, auto
from typing import assert_never

# The built-in functions, with the numbers of arguments that each takes.
FUNCTIONS: dict[str, Container[int]] = {
    **dict.fromkeys(("exp", "sqrt", "abs", "sigmoid", "logit", "log2", "log10"), (1,)),
    **dict.fromkeys(("sin", "cos", "tan", "arcsin", "arccos", "arctan"), (1,)),
    **dict.fromkeys(("sinh", "cosh", "tanh", "factorial", "diag", "norm", "softmax"), (1,)),
    **dict.fromkeys(("max", "min"), range(2, 1000)),
    "log": (1, 2),
    "binomial": (2,),
}


class Kind(StrEnum):
    """What a node is. `Node` says what each kind holds.

    The typesetter, the kernel and the veto each match every kind, so after adding one, mypy
    lists the places that must handle it.
    """

    NUMBER = auto()
    NAME = auto()
    PI = auto()
    INFINITY = auto()
    MEMBER = auto()
    ENTRY = auto()
    NEG = auto()
    TRANSPOSE = auto()
    ADD = auto()
    MUL = auto()
    DIV = auto()
    POW = auto()
    CALL = auto()
    APPLY = auto()
    IND = auto()
    EXPECT = auto()
    DIFF = auto()
    GRAD = auto()
    HESSIAN = auto()
    ARGMIN = auto()
    ARGMAX = auto()
    LIMIT = auto()
    SUM = auto()
    PROD = auto()
    COMPARE = auto()
    IN = auto()
    AND = auto()
    OR = auto()
    FORALL = auto()
    TABLE = auto()  # only in an expanded tree
    QUANTITY = auto()  # only as the look of a name
    PROVIDED = auto()  # only in the kernel: a value, and the conditions under which it exists


BINDERS = (Kind.SUM, Kind.PROD)
RANGES = (*BINDERS, Kind.FORALL)
DERIVATIVES = (Kind.DIFF, Kind.GRAD, Kind.HESSIAN)
OPTIMA = (Kind.ARGMIN, Kind.ARGMAX)
STATEMENTS = (Kind.COMPARE, Kind.IN, Kind.AND, Kind.OR, Kind.FORALL)
ARROWS = ("<=>", "=>")


@dataclass(frozen=True)
class Node:
    """An expression or a statement.

    ============== ================================ =======================================
    kind           text                             args
    ============== ================================ =======================================
    number         the digits
    name           the name (``e`` is Euler's)
    pi             (the number, once declared)
    infinity       (−∞ is its ``neg``)
    member         a family's or an array's name    the indices
    entry                                           an array expression, the indices
    neg, transpose                                  the operand
    add            a sign for each term, ``+-+``    the terms
    mul                                             the factors, in order
    div, pow                                        the two operands
    call           a built-in or defined function   the arguments
    apply          an unknown function, its primes  the arguments
    ind                                             a statement
    expect                                          the body, the names that are given
    diff                                            the body, a name or a member
    grad, hessian                                   the body, a name
    argmin, argmax                                  the body, a name (also of a family)
    limit          the side: ``+``, ``-`` or none   the body, a name, the point
    sum, prod                                       the body, the index, two bounds
    compare        the relations, ``< <=``          the sides; a numeral follows ``~=``
    in                                              the element, then the values
    and, or                                         the statements
    forall                                          a statement, the index, two bounds
    ============== ================================ =======================================

    Infinity stands only as the point of a limit, or after the last ``=`` of a line, when a limit
    is before it. `lossproof.syntax.expansion` says what an expanded tree has besides.

    The name of a quantity, such as ``P(y = 1 | x)``, is any text. Its `look` is typeset in its
    place and has no part in a proof: a ``quantity`` (the separators; the head, the arguments).
    """

    kind: Kind
    text: str = ""
    args: tuple[Node, ...] = ()
    look: Node | None = field(default=None, compare=False, repr=False)

    def walk(self) -> Iterator[Node]:
        """This node and all below it, in reading order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.args))

    def changed(self, change: Callable[[Node], Node]) -> Node:
        """The tree with a change applied to every node, inner ones first."""
        args = tuple(arg.changed(change) for arg in self.args)
        look = self.look
        if look and look.kind == Kind.QUANTITY:
            look = Node(
                look.kind, look.text, (look.args[0], *(a.changed(change) for a in look.args[1:]))
            )
        return change(Node(self.kind, self.text, args, look))

    def free_names(self) -> set[str]:
        """The plain symbols, without those that a sum, a limit or the like binds."""
        if self.kind == Kind.NAME:
            return {self.text} - {"e"}
        if self.kind in (*RANGES, *OPTIMA, Kind.LIMIT):
            body, variable, *rest = self.args
            outside = [] if self.kind in OPTIMA else [arg.free_names() for arg in rest]
            return (body.free_names() - {variable.text}).union(*outside)
        if self.kind == Kind.TABLE:
            return self.args[0].free_names() - {index.text for index in self.args[1:]}
        return set().union(*(arg.free_names() for arg in self.args))

    def __str__(self) -> str:  # noqa: C901 (one case for each kind)
        """Text that parses back to this tree."""

        def inside(node: Node, *loose: Kind) -> str:
            return f"({node})" if node.kind in loose else str(node)

        def listed(nodes: tuple[Node, ...]) -> str:
            return ", ".join(map(str, nodes))

        if self.look and self.look.kind == Kind.QUANTITY:
            return str(self.look)
        args = self.args
        operators = (Kind.ADD, Kind.NEG, Kind.MUL, Kind.DIV)
        powers = (*operators, Kind.POW, Kind.TRANSPOSE)
        match self.kind:
            case Kind.NUMBER | Kind.NAME:
                return self.text
            case Kind.PI:
                return "pi"
            case Kind.INFINITY:
                return "oo"
            case Kind.MEMBER:
                return f"{self.text}[{listed(args)}]"
            case Kind.ENTRY:
                return f"{inside(args[0], *powers, Kind.NUMBER)}[{listed(args[1:])}]"
            case Kind.NEG:
                return "-" + inside(args[0], Kind.ADD, Kind.NEG)
            case Kind.ADD:
                rest = zip(self.text[1:], args[1:], strict=True)
                tail = "".join(f" {sign} {inside(term, Kind.ADD, Kind.NEG)}" for sign, term in rest)
                return inside(args[0], Kind.ADD) + tail
            case Kind.MUL:
                return "*".join(inside(factor, *operators) for factor in args)
            case Kind.DIV:
                return (
                    f"{inside(args[0], Kind.ADD, Kind.NEG, Kind.DIV)}/{inside(args[1], *operators)}"
                )
            case Kind.POW:
                return "^".join(inside(arg, *powers) for arg in args)
            case Kind.TRANSPOSE:
                return inside(args[0], *powers) + "^T"
            case Kind.EXPECT:
                return f"E[{args[0]} | {listed(args[1:])}]" if args[1:] else f"E[{args[0]}]"
            case Kind.LIMIT:
                return f"limit({listed(args)}{self.text})"
            case Kind.COMPARE:
                rest = zip(self.text.split(), args[1:], strict=True)
                return str(args[0]) + "".join(f" {relation} {side}" for relation, side in rest)
            case Kind.IN:
                return f"{args[0]} in {{{listed(args[1:])}}}"
            case Kind.AND | Kind.OR:
                return f" {self.kind} ".join(inside(part, Kind.AND, Kind.OR) for part in args)
            case Kind.CALL | Kind.APPLY:
                return f"{self.text}({listed(args)})"
            case Kind.QUANTITY:
                signs = ["", *(f"{s} " if s in ",;" else f" {s} " for s in self.text.split())]
                return f"{args[0]}({''.join(map('{}{}'.format, signs, args[1:]))})"
            case (
                Kind.IND
                | Kind.DIFF
                | Kind.GRAD
                | Kind.HESSIAN
                | Kind.ARGMIN
                | Kind.ARGMAX
                | Kind.SUM
                | Kind.PROD
                | Kind.FORALL
                | Kind.TABLE
                | Kind.PROVIDED
            ):
                return f"{self.kind}({listed(args)})"
        assert_never(self.kind)


ZERO, ONE, EULER = Node(Kind.NUMBER, "0"), Node(Kind.NUMBER, "1"), Node(Kind.NAME, "e")


def entry_of(array: Node, indices: tuple[Node, ...]) -> Node:
    """An entry of an array or a family, whether that is a name or an expression."""
    if array.kind == Kind.NAME:
        return Node(Kind.MEMBER, array.text, indices)
    return Node(Kind.ENTRY, "", (array, *indices))


def whole_numbers(node: Node) -> tuple[Node, ...]:
    """The arguments of a node that count, and so are integers."""
    if node.kind in RANGES:
        return node.args[2:]
    return (
        node.args if node.kind == Kind.MEMBER else node.args[1:] if node.kind == Kind.ENTRY else ()
    )


def equation(left: Node, right: Node) -> Node:
    return Node(Kind.COMPARE, "=", (left, right))


def product_of(factors: list[Node]) -> Node:
    return factors[0] if len(factors) == 1 else Node(Kind.MUL, "", tuple(factors))


def half_unit(numeral: Node) -> Decimal:
    """Half a unit of its last digit, which is how far rounding can have moved it."""
    return Decimal(5).scaleb(int(Decimal(numeral.text).as_tuple().exponent) - 1)


def signed(sign: str, node: Node) -> Node:
    return node if sign == "+" else Node(Kind.NEG, "", (node,))


def unsigned(node: Node) -> Node:
    return node.args[0] if node.kind == Kind.NEG else node
