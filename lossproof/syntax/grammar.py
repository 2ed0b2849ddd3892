"""A run of items to a tree. What has two readings is a question."""

from __future__ import annotations

from lossproof.syntax import sizes
from lossproof.syntax.calls import is_function, named
from lossproof.syntax.cursor import Cursor
from lossproof.syntax.errors import NotationError
from lossproof.syntax.names import BUILT_IN
from lossproof.syntax.operators import OPEN, derivative, size_of, span
from lossproof.syntax.roles import is_count
from lossproof.syntax.surface import (
    RELATIONS,
    Fraction,
    Group,
    Item,
    Items,
    Name,
    Number,
    Prose,
    Sign,
    at,
    find,
    has,
    is_group,
    letter_of,
    lone_name,
    name_of,
    rewritten,
    sign_of,
    split,
    walk,
)
from lossproof.syntax.tree import (
    EULER,
    ONE,
    STATEMENTS,
    Kind,
    Node,
    entry_of,
    product_of,
    signed,
    unsigned,
)

_EUCLIDEAN = (Sign("_"), Group("", (Number("2"),), ""))  # the subscript of a norm
_ADVICE = {
    "...": "the terms behind … are not spelled out; write them as a sum or a product",
    ".": "put each sentence on a line of its own",
    ",": "a comma cannot stand here; write a number as 0.5 or 1000, and a list entry by entry",
    "∂": "write a derivative as dy/dx, or as diff(expression, variable)",
    "|": "this bar has no partner; for an absolute value, write abs(x)",
    ":=": "a definition is an item of where, or a line of its own",
}


class Grammar(Cursor):
    def formula(self, items: Items, end: int | None = None) -> Node:
        end = items[-1].end if items else self.end if end is None else end
        if has(items, "forall"):
            return self._quantified(items)
        for kind in (Kind.OR, Kind.AND):
            if has(items, kind):
                return Node(
                    kind, "", tuple(self.statement(part, end) for part in split(items, kind))
                )
        if not has(items, *RELATIONS, "in"):
            return Grammar(items, end, self.roles, self.seen).terms()
        if any(sign_of(item) in ("±", "∓") for item in walk(items)):
            return self._both_signs(items)
        if (place := find(items, "in")) is not None:
            return self._membership(items[:place], items[place:])
        sides = tuple(self.value(part, end) for part in split(items, *RELATIONS))
        relations = [sign_of(item) for item in items if sign_of(item) in RELATIONS]
        return Node(Kind.COMPARE, " ".join(relations).replace("=!", "="), sides)

    def _both_signs(self, items: Items) -> Node:
        """x = ±1 holds with one of the signs. (a ± b)^2 = a^2 ± 2ab + b^2 holds with each."""

        def version(signs: dict[str, str]) -> Node:
            def chosen(run: Items) -> Items:
                return tuple(
                    Sign(signs[sign_of(i)], start=i.start, end=i.end) if sign_of(i) in signs else i
                    for i in run
                )

            return self.formula(rewritten(items, chosen))

        left, *rest = split(items, *RELATIONS, "in")
        counts = [sum(sign_of(item) in ("±", "∓") for item in walk(side)) for side in (left, *rest)]
        if any(
            sign_of(i) in ("±", "∓")
            for name in walk(items)
            if isinstance(name, Name)
            for i in walk([name])
        ):
            raise self.refusal(items[0], "± cannot stand in a subscript; write both names")
        versions = version({"±": "+", "∓": "-"}), version({"±": "-", "∓": "+"})
        # Nothing is solved for in sqrt(4) = ±2, so it claims both values.
        first, last = (
            {name_of(item) for item in walk(side)} - {"", "e", "sigma", *BUILT_IN}
            for side in (left, rest[-1])
        )
        is_each = (
            has(items, "!=")
            or not (first or last)
            or (not counts[0] and Sign("∂") in walk(left))
            or (counts[0] and any(counts[1:]))
            or (counts[0] and (last or not has(items, "=")) and not lone_name(rest[-1]))
        )
        if not is_each and has(items, "<", ">", "<=", ">="):
            raise self.refusal(items[0], "± is unclear in an inequality; write both bounds")
        self.source.conventions.append(
            f"± claims {'each' if is_each else 'only one'} of its signs."
        )
        return Node(Kind.AND if is_each else Kind.OR, "", versions)

    def _membership(self, front: Items, space: Items) -> Node:
        element = self.formula(front, space[0].start)
        if element.kind == Kind.COMPARE:  # c = k/n in (0, 1)
            last = split(front, *RELATIONS)[-1]
            return Node(Kind.AND, "", (element, self._membership(last, space)))
        match space[1:]:
            case (Group("{", inside) as values,) if not has(inside, "..."):
                listed = (self.value(part, values.end) for part in split(inside, ","))
                return Node(Kind.IN, "", (element, *listed))
            case (Group("(" | "[", inside) as interval,) if len(split(inside, ",")) == 2:
                return self._interval(element, interval)
            case (Group("{"),):
                low, high = span(self, space[1:])
                self.seen.counting.add(element)
                return Node(Kind.COMPARE, "<= <=", (low, element, high))
        raise self.refusal(
            space[0], "write v in R^n, X in R^(n, d), k in Z or y in {0, 1} in where"
        )

    def _interval(self, element: Node, interval: Group) -> Node:
        low, high = (self.value(part, interval.end) for part in split(interval.items, ","))
        sides, relations = [element], []
        if unsigned(low).kind != Kind.INFINITY:
            sides, relations = [low, element], ["<" if interval.opening == "(" else "<="]
        if high.kind != Kind.INFINITY or not relations:
            sides, relations = (
                [*sides, high],
                [*relations, "<" if interval.closing == ")" else "<="],
            )
        return Node(Kind.COMPARE, " ".join(relations), tuple(sides))

    def _quantified(self, items: Items) -> Node:
        place = find(items, "forall") or 0
        claim, scope = items[:place], items[place + 1 :]
        body = self.statement(claim[:-1] if sign_of(at(claim, len(claim) - 1)) == "," else claim)
        index = at(scope, 0)
        if isinstance(index, Name) and sign_of(at(scope, 1)) in ("=", "in"):
            bounds = span(self, scope[2:])
        elif items[0].start >= self.source.where_start and not has(scope, *RELATIONS, "in"):
            return body  # an assumption on a family or a function is about all of it anyway
        elif isinstance(index, Name) and len(scope) == 1 and letter_of(index) in self.roles.indices:
            bounds = ONE, OPEN
        else:
            problem = '"for all" takes an index, as in k = 1, ..., g. Other letters need none'
            fix = self.source.edited(
                'Leave out "for all"', [(items[place].start, items[-1].end, "")]
            )
            raise self.source.error(items[place].start, problem, fix)
        return Node(Kind.FORALL, "", (body, Node(Kind.NAME, letter_of(index)), *bounds))

    def terms(self) -> Node:
        signs, terms = "+", [self._signed_product()]
        while sign := self.takes("+", "-"):
            signs += sign
            terms.append(self._signed_product())
        if item := self.peek():
            raise self._misplaced(item)
        return terms[0] if len(terms) == 1 else Node(Kind.ADD, signs, self._values(terms))

    def _values(self, nodes: list[Node]) -> tuple[Node, ...]:
        if statement := next((node for node in nodes if node.kind in STATEMENTS), None):
            problem = f"{statement} is a statement, and a value is needed here"
            raise self.refusal(self.items[0], problem)
        return tuple(nodes)

    def _misplaced(self, item: Item) -> NotationError:
        text = item.text if isinstance(item, Prose) else self.source.typed(item.start, item.end)
        return self.refusal(item, _ADVICE.get(sign_of(item), f"{text!r} cannot stand here"))

    def _signed_product(self) -> Node:
        if sign := self.takes("+", "-"):
            return signed(sign, *self._values([self._signed_product()]))
        return self._product()

    def _signed_factor(self, is_exponent: bool = False) -> Node:
        if sign := self.takes("+", "-"):
            return signed(sign, self._signed_factor(is_exponent))
        return self._values([self.factor(is_exponent)])[0]

    def _is_adjacent(self) -> bool:
        return isinstance(self.peek(), Name | Number | Group | Fraction)

    def _product(self) -> Node:
        first = self.peek()
        factors = [self.factor()]
        while first and (self.sees("*", "/") or self._is_adjacent()):
            sign = self.takes("*", "/")
            if sign == "/":
                below = self._denominator(first)
                factors = [Node(Kind.DIV, "", (product_of(list(self._values(factors))), below))]
                continue
            if not sign:
                self._check_neighbours()
            factors.append(self._signed_factor())
        return factors[0] if len(factors) == 1 else Node(Kind.MUL, "", self._values(factors))

    def _check_neighbours(self) -> None:
        before, item = self.items[self.place - 1], self.items[self.place]
        text = self.source.typed(before.start, item.end)
        is_digit = isinstance(before, Number) and sign_of(self.peek(-2)) != "^"
        is_power = sign_of(self.peek(1)) == "^" and not is_digit  # as in x 2^x
        if isinstance(item, Number) and not (isinstance(before, Fraction) or is_power):
            fix = self.source.edited("It is a product", [(item.start, item.start, "·")])
            raise self.source.error(item.start, f"an operator is missing in {text}", fix)
        match before, item:
            case Number(), Fraction((Number(),), (Number(),)):
                raise self.refusal(item, f"{text} is ambiguous; put + or * before the fraction")

    def _rest_of_run(self) -> int:
        """The offset at which the factors that stand side by side from here on end."""
        place = self.place
        while self._is_adjacent():
            self.factor()
        end, self.place = self.reached, place
        return end

    def _denominator(self, first: Item) -> Node:
        start = self.reached if self.peek() is None else self.items[self.place].start
        was_tight, self.is_tight = self.is_tight, True
        below = self._signed_factor()
        self.is_tight = was_tight
        if self._is_adjacent() and not isinstance(self.peek(), Number):
            source, end = self.source, self.reached
            whole = first.start, self._rest_of_run()
            narrow, wide = (
                source.bracketed(whole, p) for p in ((first.start, end), (start, whole[1]))
            )
            question = f"{source.typed(*whole)} is ambiguous; write {narrow.label} or {wide.label}"
            if not is_function(self.peek()):
                raise source.question(start, question, narrow, wide)
            source.doubt(start, question, wide, narrow)
        return below

    def factor(self, is_exponent: bool = False) -> Node:
        first = self.take()
        node = self._atom(first, is_exponent)
        while True:
            if self.takes("!"):
                node = Node(Kind.CALL, "factorial", self._values([node]))
            elif self.sees("'") and not is_exponent:
                node = self._primed(node, first)
            elif self.takes("^"):
                node = self._power(self._values([node])[0], first)
            elif self.sees("_") and (is_group(first, "‖", "|") or name_of(first) == "norm"):
                if is_group(first, "|") or (self.take(), self.peek()) != _EUCLIDEAN:
                    raise self.refusal(first, "the only norm is ‖v‖₂; write another as a sum")
                self.take()
            elif indices := self._entry_indices():
                node = entry_of(self._values([node])[0], indices)
            else:
                return node

    def _primed(self, node: Node, first: Item) -> Node:
        self.take()
        names = node.free_names()
        if len(names) != 1 or names & self.roles.subjects:
            raise self.refusal(first, "name the variable of this derivative, as in d/dx (…)")
        return Node(Kind.DIFF, "", (node, Node(Kind.NAME, min(names))))

    def _entry_indices(self) -> tuple[Node, ...]:
        """The k of softmax(f)[k] or of (X w)_k."""
        script = self.peek(1) if self.sees("_") else self.peek()
        if not isinstance(script, Group) or not is_count(script.items):
            return ()
        if not self.sees("_"):
            letters = {name_of(item) for item in walk(script.items)}
            is_factor = has(script.items, "+", "-", "*") and not letters & self.roles.indices
            if script.opening != "[" or is_factor or not is_group(self.peek(-1), "("):
                return ()
        self.takes("_")
        self.take()
        if len(word := name_of(lone_name(script.items))) == 2 and {*word} <= self.roles.indices:
            return tuple(Node(Kind.NAME, letter) for letter in word)
        return tuple(self.value(part, script.end) for part in split(script.items, ","))

    def exponent(self) -> Node:
        script = self.bracket("")
        return self.value(script.items, script.end) if script else self._signed_factor(True)

    def _power(self, base: Node, first: Item) -> Node:
        script = self.peek()
        if sign_of(script) == "⊤" or script == Group("", (Sign("⊤"),), ""):
            self.take()
            return Node(Kind.TRANSPOSE, "", (base,))
        exponent = self.exponent()
        is_open = script and not isinstance(script, Group) and exponent.text != "T"
        if script and is_open and (self._is_adjacent() or self.sees("*", "/")):
            self._check_exponent(base, first, script)
        return Node(Kind.POW, "", (base, exponent))

    def _check_exponent(self, base: Node, first: Item, script: Item) -> None:
        """Without brackets, an exponent is one factor. In e^2x the writer may mean more."""
        source, end, place, following = self.source, self.reached, self.place, self.peek()
        is_clear = is_function(following) or name_of(following) == "e" or is_group(following, "(")
        is_clear = is_clear and not isinstance(script, Number)
        if base != EULER and (is_clear or self.sees("*", "/") or isinstance(script, Number)):
            return
        has_sign = bool(self.takes("*", "/"))
        if not self._is_adjacent():
            self.place = place
            return
        self.take()
        whole = first.start, self.reached
        self.place = place
        narrow, wide = (source.bracketed(whole, (script.start, stop)) for stop in (end, whole[1]))
        question = f"{source.typed(*whole)} is ambiguous; write {narrow.label} or {wide.label}"
        if base == EULER and not is_clear and not has_sign:
            raise source.question(script.start, question, narrow, wide)
        source.doubt(script.start, question, wide, narrow)

    def _atom(self, item: Item, is_exponent: bool) -> Node:
        match item:
            case Number(digits):
                if problem := sizes.number_problem(digits):
                    raise self.refusal(item, problem)
                return Node(Kind.NUMBER, digits)
            case Name():
                return named(self, item, is_exponent)
            case Fraction((Sign("∂"), *_), (Sign("∂"), *_)):
                return derivative(self, item)
            case Fraction(top, bottom):
                return Node(Kind.DIV, "", (self.value(top, item.end), self.value(bottom, item.end)))
            case Group():
                return self._group(item)
            case Sign("∞"):
                return Node(Kind.INFINITY)
        raise self._misplaced(item)

    def _group(self, group: Group) -> Node:
        if group.opening + group.closing in ("(]", "[)"):
            raise self.refusal(group, "a bracket is not closed")
        space = lone_name(group.items)
        if group.opening == "|" and space and self.roles.label(space) in self.roles.sets:
            return size_of(self.roles.label(space))
        if group.opening in ("|", "‖"):
            function = "abs" if group.opening == "|" else "norm"
            return Node(Kind.CALL, function, (self.value(group.items, group.end - 1),))
        inside = self.formula(group.items, group.end - 1)
        is_test = group.opening == "[" and inside.kind in STATEMENTS
        return Node(Kind.IND, "", (inside,)) if is_test else inside
