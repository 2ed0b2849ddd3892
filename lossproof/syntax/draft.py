"""The trees of a text and its `where`, while later stages still rewrite them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from lossproof.syntax.cursor import Seen
from lossproof.syntax.declarations import Array, RandomVariable
from lossproof.syntax.errors import NotationError, Place
from lossproof.syntax.roles import Roles
from lossproof.syntax.tree import ARROWS, DERIVATIVES, FUNCTIONS, OPTIMA, Kind, Node

VARYING = (*DERIVATIVES, *OPTIMA, Kind.LIMIT)


@dataclass(frozen=True)
class Piece:
    """One formula of the text, from the offset `start` to `end`, with the link before it."""

    link: str
    node: Node
    line: int
    start: int
    end: int
    reason: str = ""
    signs: tuple[tuple[int, int], ...] = ()  # where its own relations start and end


@dataclass
class Statement:
    """A formula, and those that go on from it with a relation such as =."""

    pieces: list[Piece]
    opening: str = ""  # "given", which adds to the condition before it, or "if", which does not
    concludes: bool = False  # its arrow is a word such as "so"
    is_set: bool = False  # its last relation is =!
    is_definition: bool = False  # of its first side, by its second

    @property
    def arrow(self) -> str:
        return self.pieces[0].link if self.pieces[0].link in ARROWS else ""

    @property
    def node(self) -> Node:
        """All pieces as one comparison."""
        first, *rest = self.pieces
        if not rest:
            return first.node
        is_comparison = first.node.kind == Kind.COMPARE
        relations = first.node.text.split() if is_comparison else []
        sides = first.node.args if is_comparison else (first.node,)
        relations += [piece.link for piece in rest]
        return Node(Kind.COMPARE, " ".join(relations), (*sides, *(piece.node for piece in rest)))

    @property
    def sides(self) -> tuple[Node, ...]:
        """The sides, if it is a comparison that starts with =."""
        node = self.node
        return node.args if node.kind == Kind.COMPARE and node.text.split()[0] == "=" else ()

    def start_of(self, side: int) -> int:
        """The offset at which one of its `sides` starts."""
        starts = [at for p in self.pieces for at in (p.start, *(end for _, end in p.signs))]
        return starts[min(side, len(starts) - 1)]


@dataclass
class Draft:
    roles: Roles
    seen: Seen = field(default_factory=Seen)
    statements: list[Statement] = field(default_factory=list)
    definitions: list[tuple[Node, Node]] = field(default_factory=list)
    conditions: list[Node] = field(default_factory=list)
    arrays: list[Array] = field(default_factory=list)
    random: list[RandomVariable] = field(default_factory=list)
    whole: set[str] = field(default_factory=set)
    real: set[str] = field(default_factory=set)

    def pieces(self) -> list[Piece]:
        return [piece for statement in self.statements for piece in statement.pieces]

    def given(self) -> list[Node]:
        """The formulas of `where`."""
        parameters = [node for variable in self.random for node in variable.parameters]
        return [
            *self.conditions,
            *(part for pair in self.definitions for part in pair),
            *parameters,
        ]

    def nodes(self) -> Iterator[Node]:
        for root in [*(piece.node for piece in self.pieces()), *self.given()]:
            yield from root.walk()

    def change(self, change: Callable[[Node], Node]) -> None:
        """Apply a change to every node."""
        self.replace_roots(lambda root: root.changed(change))

    def replace_roots(self, new: Callable[[Node], Node]) -> None:
        for statement in self.statements:
            statement.pieces = [replace(piece, node=new(piece.node)) for piece in statement.pieces]
        self.conditions = list(map(new, self.conditions))
        self.definitions = [(new(head), new(body)) for head, body in self.definitions]
        self.random = [replace(v, parameters=tuple(map(new, v.parameters))) for v in self.random]

    def variables(self) -> set[str]:
        """The variables of the derivatives, the minimizers and the limits."""
        return {node.args[1].text for node in self.nodes() if node.kind in VARYING}

    def defined_names(self) -> set[str]:
        return {head.text for head, _ in self.definitions}

    def reached(self, node: Node) -> set[str]:
        return reached_names(self.definitions, node)

    def place_of(self, name: str) -> Place:
        """The first line that holds a name, or else `where`."""
        return Place(next((p.line for p in self.pieces() if name in names_in(p.node)), None))

    def error(self, name: str, problem: str) -> NotationError:
        return NotationError(problem, self.place_of(name))


def reached_names(definitions: Iterable[tuple[Node, Node]], node: Node) -> set[str]:
    """The names in a formula, and in the definitions that it uses."""
    bodies = {head.text: (head, body) for head, body in definitions}
    found, waiting = set[str](), list(names_in(node))
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            if name in bodies:
                head, body = bodies[name]
                waiting += names_in(body) - {arg.text for arg in head.args}
    return found


def names_in(node: Node) -> set[str]:
    """The symbols, families and functions in a formula, without the primes of derivatives."""
    named = (Kind.NAME, Kind.MEMBER, Kind.APPLY, Kind.CALL)
    found = {part.text.rstrip("'") for part in node.walk() if part.kind in named}
    return found - {"e", *FUNCTIONS}
