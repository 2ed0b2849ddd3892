"""Where infinity and a rounded value may stand."""

from __future__ import annotations

import re

from lossproof.syntax.errors import NotationError, Place
from lossproof.syntax.tree import RANGES, Kind, Node, signed, unsigned

_INFINITY = Node(Kind.INFINITY)


def check_placement(node: Node, line: int | None, by_hand: bool = False) -> None:
    """Refuse infinity where a real number is needed, and ≈ before anything but a numeral.

    If it may be a calculation `by_hand`, a formula with a decimal may also follow its own ≈.
    """
    root = node

    def refuse(problem: str) -> ValueError:
        return NotationError(problem, Place(line))

    def visit(node: Node, claimed: bool) -> None:
        args = list(node.args)
        if node.kind == Kind.INFINITY:
            raise refuse("oo is not a real number; it may be the point or the value of a limit")
        if node.kind in RANGES and _INFINITY in map(unsigned, args[2:]):
            raise refuse("infinite sums and products are outside what the checker reads")
        if node.kind == Kind.LIMIT and unsigned(args[2]) == _INFINITY:
            if node.text:
                raise refuse("a limit at infinity takes no side")
            args.pop()
        if node.kind == Kind.COMPARE:
            for relation, side in zip(node.text.split(), args[1:], strict=True):
                is_rounded = by_hand and node is root and re.search(r"\.[0-9]", str(side))
                if relation == "~=" and unsigned(side).kind != Kind.NUMBER and not is_rounded:
                    what = "a rounded number such as 0.85"
                    what += ", or one calculation with such decimals" * by_hand
                    raise refuse(f"≈ is followed by {what}, not by {side}")
            limit = any(part.kind == Kind.LIMIT for part in args[-2].walk())
            ends = node.text.split()[-1] == "=" and unsigned(args[-1]) == _INFINITY
            if claimed and limit and ends:
                args.pop()
        for arg in args:
            visit(arg, claimed and node.kind in (Kind.AND, Kind.OR))

    visit(node, True)


def with_rounded_numbers(root: Node) -> Node:
    """A number times a power of ten is one numeral after ≈, as in ≈ 4.5 × 10^-5."""

    def numeral(node: Node) -> Node:
        found = re.fullmatch(r"([0-9.]+)\*10\^\(?(-?[0-9]{1,3})\)?", str(unsigned(node)))
        number = Node(Kind.NUMBER, f"{found[1]}e{found[2]}") if found else unsigned(node)
        return signed("-" if node.kind == Kind.NEG else "+", number)

    def changed(node: Node) -> Node:
        if node.kind != Kind.COMPARE or not node.text.endswith("~="):
            return node
        return Node(node.kind, node.text, (*node.args[:-1], numeral(node.args[-1])))

    return changed(root)
