"""A whole derivation as read: its lines, definitions and assumptions, and the steps to prove."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from lossproof.syntax.declarations import Declarations
from lossproof.syntax.errors import Fix, Place
from lossproof.syntax.expansion import Definitions, Expansion, is_whole
from lossproof.syntax.names import unprimed
from lossproof.syntax.tree import (
    ARROWS,
    OPTIMA,
    RANGES,
    STATEMENTS,
    Kind,
    Node,
    unsigned,
    whole_numbers,
)


@dataclass(frozen=True)
class Line:
    number: int
    relation: str  # empty on the first line of a chain
    node: Node
    reason: str
    # If the line is assumed without the word "suppose": the fix that adds that word.
    supposing: Fix | None = field(default=None, compare=False)
    opens_case: bool = False  # It is assumed for its whole chain, as after "if".
    if_false: str = field(default="", compare=False)  # the message for a line that the checker made


@dataclass(frozen=True)
class Assumption:
    node: Node
    every: tuple[str, ...]  # the indices for all of whose values it holds
    # The arguments of unknown functions, for all of whose real values it holds: x in h(x) > 0.
    arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Step:
    """What one line claims: `before` stands in `relation` to `after`, or `after` is true."""

    line: int
    relation: str
    before: Node | None
    after: Node
    before_line: int
    variable: str = ""  # if the relation is "ranks": the one whose values both sides order alike


@dataclass(frozen=True)
class Written:
    """The arguments that a derivation was read from, as `reading.read` describes them."""

    text: str = ""
    where: str = ""
    macros: str = ""
    symbols: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    strict: bool = False


@dataclass(frozen=True)
class Doubt:
    """A question that is asked in place of a refutation, which may rest on a wrong reading.

    Attributes:
        place: Where the cause stands.
        line: The line whose refutation is in doubt, or None for any.
        chain: Likewise the chain, by its first line.
        only_if_it_helps: Whether to ask only if the first fix gets past the refuted line.
        only_if_proved: Whether to ask only if the first fix leads to a proof.
        only_if_independent: Whether to ask only if the line could be a second condition.
    """

    question: str
    fixes: tuple[Fix, ...]
    place: Place
    line: int | None = None
    chain: Line | None = None
    only_if_it_helps: bool = False
    only_if_proved: bool = False
    only_if_independent: bool = False


@dataclass(frozen=True)
class Notes:
    """How a text was read. In the sentences, formulas stand between backticks.

    Attributes:
        given: What is taken as given, and so is not checked.
        conventions: The conventions that were used.
        doubts: The questions to ask before a step is called wrong.
        ranges: The ranges of free indices, to be assumed if the steps need them.
        points: The questions to ask in place of a proof, if their first fix is refuted.
        leads: The lines that words lead to, with those words.
        defined: The lines that define a name, each as an equation.
        needs_case: Whether the proof took the first line of a chain as an assumption.
    """

    given: tuple[str, ...] = ()
    conventions: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    ranges: tuple[Assumption, ...] = ()
    points: tuple[Doubt, ...] = ()
    leads: tuple[tuple[int, str], ...] = ()
    defined: tuple[Line, ...] = ()
    needs_case: bool = False


@dataclass(frozen=True)
class Problem:
    """Its trees are as written. `steps` and `expand` give them without defined names."""

    lines: tuple[Line, ...]
    definitions: Definitions
    assumptions: tuple[Assumption, ...]
    declarations: Declarations = field(default_factory=Declarations)
    lemmas: tuple[Problem, ...] = ()  # proved before, each under its own `where`
    written: Written = field(default_factory=Written, compare=False)
    notes: Notes = field(default_factory=Notes, compare=False)

    def nodes(self) -> Iterator[Node]:
        """Every node that the reader sees."""
        roots = [line.node for line in self.lines] + [a.node for a in self.assumptions]
        for root in itertools.chain(roots, *self.definitions, self.declarations.formulas()):
            yield from root.walk()

    def chains(self) -> list[Problem]:
        """Each chain as a problem of its own. What counts in one is a whole number in all."""
        chains = chains_of(self.lines)
        if len(chains) == 1:
            return [self]
        declared = replace(self.declarations, whole=self.whole_names())
        return [replace(self, lines=tuple(chain), declarations=declared) for chain in chains]

    def within_case(self) -> Problem:
        """With the line that the last chain's first => starts from as an assumption."""
        first, *rest = chains_of(self.lines)[-1]
        if not (rest and rest[0].relation == "=>"):
            return self
        # As an assumption, it would also restrict what an expectation or an argmin runs over.
        nodes = [node for line in (first, *rest) for node in self.expand(line.node).walk()]
        binders = (*RANGES, *OPTIMA, Kind.LIMIT)
        running = {unprimed(node.args[1].text) for node in nodes if node.kind in binders}
        running |= {variable.name for variable in self.declarations.random}
        if running & {unprimed(node.text) for node in self.expand(first.node).walk()}:
            return self
        return replace(self, assumptions=(*self.assumptions, Assumption(first.node, ())))

    def steps(self) -> list[Step]:
        """The steps, with the definitions expanded."""
        steps = []
        for chain in chains_of(self.lines):
            first, *rest = chain
            last = self.expand(first.node, first.number)
            if last.kind in STATEMENTS and not (rest and rest[0].relation in ARROWS):
                steps.append(Step(first.number, "", None, last, first.number))
                last = last.args[-1]
            for previous, line in itertools.pairwise(chain):
                node = self.expand(line.node, line.number)
                steps.append(Step(line.number, line.relation, last, node, previous.number))
                last = node
        return steps

    def conclusion(self) -> list[Line]:
        """The last chain's first line related to its last, as far as the steps between show."""
        lines = chains_of(self.lines)[-1]
        first, last = lines[0].node, lines[-1].node
        links = [line.relation for line in lines[1:]]
        if not links:
            return [Line(1, "", first, "")]
        if links[0] in ARROWS:
            return [Line(1, "", first, ""), Line(1, "=>" if "=>" in links else "<=>", last, "")]
        if first.kind == Kind.COMPARE:
            first, links = first.args[0], first.text.split() + links
        unequal = [link for link in links if link != "="]
        for strict, weak in (("<", "<="), (">", ">=")):
            if unequal and set(unequal) <= {strict, weak}:
                unequal = [strict if strict in unequal else weak]
        if len(unequal) > 1 or (unequal == ["~="] and links[-1] != "~="):
            raise ValueError(f"{', '.join(links)} do not relate the first line to the last")
        return [Line(1, "", Node(Kind.COMPARE, unequal[0] if unequal else "=", (first, last)), "")]

    def expand(self, node: Node, line: int | None = None) -> Node:
        """Replace defined names by their meaning, as `lossproof.syntax.expansion` describes."""
        if (expanded := self._expansions.get(node)) is None:
            expanded = Expansion(self.definitions, self.declarations, line).whole(node)
            self._expansions[node] = expanded
        return expanded

    @cached_property
    def _expansions(self) -> dict[Node, Node]:
        return {}

    def whole_names(self) -> frozenset[str]:
        """The free symbols that are integers.

        They are declared so, or stand in an index, a bound or a size, or under ! or binomial, or
        are equated with an index in an indicator. An index for all of whose values an assumption
        holds is not free there.
        """
        declared = self.declarations
        counts = [size for array in declared.arrays for size in array.sizes]
        classes = [variable for variable in declared.random if variable.law == "Categorical"]
        counts += [self.expand(variable.parameters[1]) for variable in classes]
        found = set(declared.whole).union(
            (variable.name for variable in classes), *(count.free_names() for count in counts)
        )
        trees = [(self.expand(line.node), set[str]()) for line in self.lines]
        trees += [(self.expand(a.node), {*a.every, *a.arguments}) for a in self.assumptions]
        for tree, bound in trees:
            for node in tree.walk():
                for count in filter(is_whole, node.args if _counts(node) else whole_numbers(node)):
                    found |= count.free_names() - bound
        indices = found | {n.args[1].text for t, _ in trees for n in t.walk() if n.kind in RANGES}
        for tree, bound in trees:
            found |= {side.text for side in _equated(tree, indices) if not side.args} - bound
        return frozenset(name for name in found if name == unprimed(name))

    def whole_families(self) -> frozenset[str]:
        """The families whose members are integers, as y is in ind(y[i] = k), p[y[i]] and y[i]!."""
        trees = [self.expand(part.node) for part in self.lines + self.assumptions]
        nodes = [node for tree in trees for node in tree.walk()]
        indices = self.whole_names() | {node.args[1].text for node in nodes if node.kind in RANGES}
        found = [side for tree in trees for side in _equated(tree, indices)]
        found += [arg for node in nodes if _counts(node) for arg in node.args]
        found += [index for node in nodes for index in whole_numbers(node)]
        names = {node.text for node in found if node.kind == Kind.MEMBER}
        return frozenset(name for name in names if name == unprimed(name))


def chains_of(lines: Iterable[Line]) -> list[list[Line]]:
    """A line with no relation before it starts a chain."""
    chains: list[list[Line]] = []
    for line in lines:
        if not (chains and line.relation):
            chains.append([])
        chains[-1].append(line)
    return chains


def sides_of(lines: Sequence[Line]) -> list[Line]:
    """A comparison and the lines that go on from it, with one line for each side."""
    first, *rest = lines
    if first.node.kind != Kind.COMPARE:
        return [] if first.node.kind in STATEMENTS else list(lines)
    sides = zip(["", *first.node.text.split()], first.node.args, strict=True)
    return [*(Line(first.number, relation, side, "") for relation, side in sides), *rest]


def links_of(chain: Sequence[Line]) -> list[tuple[Line, Line]]:
    """Each two sides that a relation joins. The second holds the relation."""
    if chain[1:] and chain[1].relation not in ARROWS:
        return list(itertools.pairwise(sides_of(chain)))
    parts = (replace(line, node=n) for line in chain for n in line.node.walk())
    comparisons = (part for part in parts if part.node.kind == Kind.COMPARE)
    return [link for part in comparisons for link in itertools.pairwise(sides_of([part]))]


def is_by_hand(side: Line) -> bool:
    """Whether it follows ≈, and is a calculation with rounded values and not just one."""
    return side.relation == "~=" and unsigned(side.node).kind != Kind.NUMBER


def goes_on_rounded(chain: Sequence[Line]) -> bool:
    """Whether it calculates with rounded values, or compares one or rounds it again."""
    links = links_of(chain)
    compared = (a.relation == "~=" and b.relation != "=" for a, b in links)
    return any(is_by_hand(side) for _, side in links) or any(compared)


def _counts(node: Node) -> bool:
    return node.kind == Kind.CALL and node.text in ("factorial", "binomial")


def _equated(tree: Node, indices: Collection[str]) -> list[Node]:
    """The symbols and members that an indicator equates with one of the indices."""
    tests = [test for node in tree.walk() if node.kind == Kind.IND for test in node.args[0].walk()]
    return [
        side
        for test in tests
        if test.text in ("=", "!=")
        and any(s.kind == Kind.NAME and s.text in indices for s in test.args)
        for side in test.args
        if side.kind in (Kind.NAME, Kind.MEMBER) and side.text != "e"
    ]
