"""The surface tree: what is written, in the order written, with nothing decided about its meaning.

Plain text and LaTeX both become a flat run of items. Only brackets, fractions and subscripts nest.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from lossproof.syntax import sizes
from lossproof.syntax.errors import Unreadable
from lossproof.syntax.tree import RANGES


@dataclass(frozen=True, kw_only=True)
class Placed:
    """Offsets run through the text, and then through `where`."""

    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Number(Placed):
    digits: str


@dataclass(frozen=True)
class Name(Placed):
    """A letter or a word. Accents are subscripts too: θ̂ is `theta` with the subscript `hat`."""

    text: str
    subscripts: tuple[Items, ...] = ()
    primes: int = 0
    font: str = ""  # "bold", "cal", "variant", or "upright" for a word that is never a product


@dataclass(frozen=True)
class Sign(Placed):
    """An operator, a relation, an arrow, punctuation, or a linking word such as `and`."""

    text: str
    word: str = field(default="", compare=False)  # as typed: "so" for =>, or "at" for where


@dataclass(frozen=True)
class Prose(Placed):
    text: str


@dataclass(frozen=True)
class Group(Placed):
    """Brackets or bars, with what they hold. Both are empty for the braces of LaTeX."""

    opening: str
    items: Items
    closing: str


@dataclass(frozen=True)
class Fraction(Placed):
    top: Items
    bottom: Items


Item: TypeAlias = Number | Name | Sign | Prose | Group | Fraction
Items: TypeAlias = tuple[Item, ...]

RELATIONS = ("=", "<", ">", "<=", ">=", "!=", "~=", "=!")  # =! sets a value, as in f'(x) =! 0
# "(|" and "|)" are bars whose side is known, as that of \left| is.
_CLOSERS = {"(": ")]", "[": ")]", "{": "}", "(|": ("|)",), "(‖": ("‖)",)}
_CLOSING = (")", "]", "}", "|)", "‖)")
_MARKS = {"*": "star", "+": "pos", "-": "neg"}


def sign_of(item: Item | None) -> str:
    return item.text if isinstance(item, Sign) else ""


def word_of(item: Item | None) -> str:
    return item.word if isinstance(item, Sign) else ""


def name_of(item: Item | None) -> str:
    return item.text if isinstance(item, Name) else ""


def is_group(item: Item | None, *openings: str) -> bool:
    return isinstance(item, Group) and item.opening in openings


def at(items: Sequence[Item], place: int) -> Item | None:
    return items[place] if 0 <= place < len(items) else None


def lone_name(items: Items) -> Name | None:
    return items[0] if len(items) == 1 and isinstance(items[0], Name) else None


def find(items: Sequence[Item], *signs: str) -> int | None:
    """Where the first of these signs stands, outside all brackets."""
    return next((place for place, item in enumerate(items) if sign_of(item) in signs), None)


def has(items: Sequence[Item], *signs: str) -> bool:
    return find(items, *signs) is not None


def split(items: Items, *signs: str) -> list[Items]:
    """The parts between these signs."""
    cuts = [-1, *(place for place, item in enumerate(items) if sign_of(item) in signs), len(items)]
    return [items[start + 1 : end] for start, end in itertools.pairwise(cuts)]


def letter_of(name: Name) -> str:
    return name.text + "_prime" * name.primes


def bound_by(name: Name, after: Item | None) -> list[str]:
    """The indices of a sum or the like: those under its sign, or its second argument."""
    if name.text not in RANGES:
        return []
    if name.subscripts:
        below = name.subscripts[0]
        front = below[: find(below, *RELATIONS, "in", ":", "|")]
        return [letter_of(item) for item in front if isinstance(item, Name)]
    arguments = split(after.items, ",") if isinstance(after, Group) else []
    index = lone_name(arguments[1]) if len(arguments) == 4 else None
    return [letter_of(index)] if index else []


def inner_runs(item: Item) -> tuple[Items, ...]:
    match item:
        case Group():
            return (item.items,)
        case Fraction():
            return item.top, item.bottom
        case Name():
            return item.subscripts
    return ()


def walk(items: Iterable[Item]) -> Iterator[Item]:
    """Every item at any depth, in reading order."""
    for item in items:
        yield item
        for run in inner_runs(item):
            yield from walk(run)


def runs(items: Items) -> Iterator[Items]:
    """This run, and those in its brackets and fractions."""
    yield items
    for item in items:
        if isinstance(item, Group):
            yield from runs(item.items)
        elif isinstance(item, Fraction):
            yield from itertools.chain(runs(item.top), runs(item.bottom))


def rewritten(items: Items, change: Callable[[Items], Items]) -> Items:
    """Apply a change to every run, inner ones first. Subscripts are left alone."""

    def inside(item: Item) -> Item:
        if isinstance(item, Group):
            return replace(item, items=rewritten(item.items, change))
        if isinstance(item, Fraction):
            top, bottom = (rewritten(run, change) for run in (item.top, item.bottom))
            return replace(item, top=top, bottom=bottom)
        return item

    return change(tuple(map(inside, items)))


def spelling(items: Items) -> str:
    """Some items as one word, to be part of a name."""
    words = {**_MARKS, "|": "given", "/": "over", "=": "eq", "!=": "ne"}
    words |= {"<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
    pieces = [
        item.digits.replace(".", "")
        if isinstance(item, Number)
        else name_of(item) or words.get(sign_of(item), "")
        for item in walk(items)
    ]
    return "".join(pieces)


def nested(flat: Iterable[Item]) -> Items:
    """The items with their brackets paired, and their subscripts and primes attached."""
    stack: list[tuple[Sign, list[Item]]] = [(Sign(""), [])]
    for item in flat:
        if isinstance(item, Sign) and item.text in _CLOSERS:
            if len(stack) > sizes.BRACKETS:
                raise Unreadable(item.start, f"past the limit of {sizes.BRACKETS} on nesting")
            stack.append((item, []))
        elif sign_of(item) in _CLOSING:
            if len(stack) == 1:
                raise Unreadable(item.start, "this bracket closes nothing")
            opening, inside = stack.pop()
            if sign_of(item) not in _CLOSERS[opening.text]:
                raise Unreadable(opening.start, "a bracket is not closed")
            closing = sign_of(item)[0]
            group = Group(opening.text[-1], _finished(inside), closing)
            stack[-1][1].append(replace(group, start=opening.start, end=item.end))
        elif len(stack) == 1 or sign_of(item) not in ("row", "gap"):
            stack[-1][1].append(item)
    if len(stack) > 1:
        raise Unreadable(stack[-1][0].start, "a bracket is not closed")
    return _finished(stack[0][1])


def _finished(items: list[Item]) -> Items:
    return _with_scripts(_with_bars(items))


def _with_bars(items: list[Item]) -> list[Item]:
    """A bar closes the open one if it follows a value. One that has no partner means "given"."""
    result: list[Item] = []
    opened: list[int] = []
    for item in items:
        bar, before = sign_of(item), result[-1] if result else None
        if bar in (*RELATIONS, "row", ","):
            opened.clear()
        after_value = before is not None and sign_of(before) in ("", "!", "'")
        if bar in ("|", "‖") and opened and after_value and sign_of(result[opened[-1]]) == bar:
            first, *inside = result[opened[-1] :]
            group = Group(bar, _with_scripts(inside), bar, start=first.start, end=item.end)
            result[opened.pop() :] = [group]
            continue
        if bar in ("|", "‖"):
            if len(opened) > sizes.BRACKETS:
                raise Unreadable(item.start, f"past the limit of {sizes.BRACKETS} on nesting")
            opened.append(len(result))
        result.append(item)
    return [Sign("|", start=i.start, end=i.end) if sign_of(i) == "mid" else i for i in result]


def _with_scripts(items: list[Item]) -> Items:
    result: list[Item] = []
    waiting = items[::-1]
    while waiting:
        item, script = waiting.pop(), at(waiting, len(waiting) - 1)
        # In x^{2}_{i} the subscript belongs to x.
        raised = sign_of(at(result, len(result) - 2)) == "^" and isinstance(result[-1], Group)
        place = len(result) - (3 if raised and sign_of(item) == "_" else 1)
        name = at(result, place)
        if not isinstance(name, Name):
            result.append(item)
        elif sign_of(item) == "'":
            result[place] = replace(name, primes=name.primes + 1, end=item.end)
        elif sign_of(item) == "_" and script:
            parts = script.items if isinstance(script, Group) else (script,)
            # In x_{<t}, the sign is part of the name and t may be an index.
            new = (parts[:1], parts[1:]) if sign_of(at(parts, 0)) in RELATIONS else (parts,)
            result[place] = replace(name, subscripts=name.subscripts + new, end=script.end)
            waiting.pop()
        elif sign_of(item) == "^" and script and (marked := _marked(name, script)):
            result[place] = marked
            waiting.pop()
        else:
            result.append(item)
    return tuple(result)


def _marked(name: Name, script: Item) -> Name | None:
    """The name with a superscript that cannot be an exponent: a star, primes or a label."""
    parts = script.items if isinstance(script, Group) and not script.opening else (script,)
    if parts and all(sign_of(part) == "'" for part in parts):
        return replace(name, primes=name.primes + len(parts), end=script.end)
    if len(parts) == 1 and isinstance(parts[0], Group) and parts[0].opening == "(":
        parts = parts[0].items
    label = lone_name(parts)
    is_word = label and (label.font in ("cal", "upright") or label.text in ("new", "old", "opt"))
    is_label = is_word and name.text != "e" and name_of(label) not in ("T", "e")
    if is_label or [sign_of(part) for part in parts] == ["*"]:
        return replace(name, subscripts=(parts, *name.subscripts), end=script.end)
    return None
