"""Plain text to the surface tree."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from lossproof.syntax.errors import Unreadable
from lossproof.syntax.names import GREEK, LINKING_WORDS, SIGNS, spelled
from lossproof.syntax.surface import Group, Item, Name, Number, Sign, nested

_LETTERS = "α-ωϵϕϑℓΓΔΘΛΞΠΣΦΨΩ"
_TOKEN = re.compile(
    rf"""
      (?P<either>(?<==)\s*\+-)
    | (?P<star>(?<=[^\W\d])\ *\*(?=\s*[=≈),]))
    | (?P<space>\s+|(?:np|numpy|math|sp|sympy|torch)\.(?=[a-z]))
    | (?P<number>(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
    | (?P<raised>[⁰¹²³⁴-⁹⁻ⁿᵀ]+|⁽.⁾)
    | (?P<lowered>[₀-₉ᵢⱼₖₙ₊₋]+)
    | (?P<case>\b(?:[Aa]t|[Cc]ase)(?=\ +[^\W\d]\w*\ *[=<>]))
    | (?P<transpose>\.T\b)
    | (?P<words>if\ and\ only\ if\b|only\ (?:if|when)\b|exactly\ when\b
               |for\ all\b|for\ every\b|for\ each\b|[Ss]o\ that\b
               |arg\ m(?:in|ax)(?![A-Za-z]))
    | (?P<name>[A-Za-z][A-Za-z0-9]*|[{_LETTERS}][0-9]*|[ŷȳĉℕℝℤ𝔼∑∏∇√])
    | (?P<subscript>_[0-9]+(?=[a-hl-zA-Z](?![A-Za-z]))|_[ijk](?=[a-hl-z]_[ijk])  # w_1x, w_jx_j
                   |_(?:[A-Za-z0-9]+|[{_LETTERS}+-]|(?![({{])))
    | (?P<accent>[\u0302\u0303\u0304\u0305]|\^\*(?!\*))
    | (?P<sign><=+>|<->|=+>|-+>|[<>!~:=]=|=!|\*\*|\.\.\.|\|\||\+/-|.)
    """,
    re.VERBOSE | re.DOTALL,
)
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar"}
_OPERATORS = {"∑": "sum", "Σ": "sum", "∏": "prod", "Π": "prod"}
_OPERATORS |= {"∇": "grad", "√": "sqrt", "𝔼": "E"}


def plain_items(text: str, offset: int = 0) -> Iterator[Item]:
    """The flat items of a text that starts at `offset`."""
    for token in _TOKEN.finditer(text):
        start, end = offset + token.start(), offset + token.end()
        for item in _items(token.lastgroup or "", token[0], start):
            yield _placed(item, start, end)


def _placed(item: Item, start: int, end: int) -> Item:
    if isinstance(item, Group):
        item = replace(item, items=tuple(_placed(part, start, end) for part in item.items))
    return replace(item, start=start, end=end)


def _items(kind: str, text: str, start: int) -> list[Item]:
    match kind:
        case "space":
            return []
        case "either":
            return [Sign("±")]
        case "case":
            return [Sign("where", text.lower())]
        case "transpose":
            return [Sign("^"), Sign("⊤")]
        case "number":
            return [Number(text.replace("−", "-").lower())]
        case "raised" | "lowered":
            inside = nested(plain_items(unicodedata.normalize("NFKC", text), start))
            return [Sign("^" if kind == "raised" else "_"), Group("", inside, "")]
        case "words" | "name":
            return _word(text)
        case "subscript":
            return [Sign("_"), Group("", _subscript(text[1:]), "")]
        case "accent" | "star":
            return [Sign("_"), Name(_ACCENTS.get(text, "star"))]
    sign = SIGNS.get(re.sub("(?<=[=-])[=-](?=>)", "", text.strip()), text)
    if len(sign) == 1 and sign not in "+-*/^=<>()[]{}|‖,;:.!'_~±∓∂∞⊤":
        raise Unreadable(start, f"{text!r} has no meaning here")
    return [Sign(sign, text)]


def _word(text: str) -> list[Item]:
    if linking := LINKING_WORDS.get(
        text.lower() if text[2:] or text in ("So", "If", "Or") else text
    ):
        return [Sign(linking, text.lower())]
    if text in "ŷȳĉ":
        parts = unicodedata.normalize("NFD", text)
        return [Name(parts[0]), Sign("_"), Name(_ACCENTS[parts[1]])]
    return [Name(_OPERATORS.get(text) or spelled(text.replace(" ", "")))]


def _subscript(text: str) -> tuple[Item, ...]:
    if text in ("+", "-"):
        return (Sign(text),)
    if text.isdigit():
        return (Number(text),)
    return (Name(spelled(text) if text and spelled(text) in GREEK else text),) if text else ()
