"""Ways of typing that the checker does not read, and that could pass for something else."""

from __future__ import annotations

import re
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from lossproof.syntax.errors import Fix
from lossproof.syntax.source import Source


class _Spelling(NamedTuple):
    """Each reading is the label of a fix, and what replaces the pattern. The likeliest is first."""

    pattern: str
    question: str
    readings: dict[str, str | Callable[[re.Match[str]], str]]
    context: str = ""  # a pattern that the text must also hold


def _as_decimal(percentage: re.Match[str]) -> str:
    return f"{Decimal(percentage[1]).scaleb(-2):f}"


def _as_derivative(phrase: re.Match[str]) -> str:
    """Without "with respect to", the formula must have only one letter."""
    second, formula, variable = phrase.groups()
    letters = {variable} if variable else {*re.findall(r"(?<![A-Za-z\\])[a-df-z]\b", formula)}
    if len(letters) != 1:
        return phrase[0]
    derivative = f"diff({formula.strip()}, {min(letters)})"
    return f"diff({derivative}, {min(letters)}) =" if second else f"{derivative} ="


_POWER_AND_INDEX = r"\^([A-Za-z])_(\w|\{\w+\})"  # as in p^y_i
_OPENS_CASE = r" *=[^=,\n]{1,40}(?:=>|⇒|gives|\\Rightarrow|\\implies)"
_REFERS_BACK = (
    r"(?i)(?:^ *[a-z]{3,} [^=<>≈\n]*,|(?<!\{),?) *\b(?:which|this) "
    r"(?:is the same as|is equal to|is|equals|simplifies to|becomes)"
)
_VALUE = r"(?=(?: +|(?=[-(]))(?:[-0-9($]|[a-z]\b(?! [a-z]{2})|log|ln|exp|sqrt|sigm)[^{}\n]*$)"
_ALWAYS_ASKED = (
    _Spelling(  # In LaTeX, a % that stands apart and has words after it starts a comment.
        r"(?<![0-9.])([0-9]+(?:\.[0-9]+)?|\.[0-9]+)"
        r"(?:%| *% *$|(?: |\\,)*\\%| *percent\b| *\\text\{ *(?:percent|\\%)\})",
        "is {} a percentage? Write it as a decimal",
        {"Write a decimal": _as_decimal},
    ),
    _Spelling(
        r"((?<![\w^.])[0-9]+|[\w)](?=!=.*!(?!=))|[nkm)](?=!= *[1-9]))!=",
        "does {} end in a factorial, or mean ≠?",
        {"A factorial": r"\1! =", "Not equal": r"\1 ≠ "},
    ),
    _Spelling(
        r"\^( *-? *1 */ *[\w.]+)",
        "is all of {} the exponent?",
        {"It is": r"^(\1)", "Only the 1 is": lambda m: "^(" + m[1].replace("/", ")/")},
    ),
    _Spelling(
        r"([^\W\d]) *\*(?= *[-+/]| *\(.*\1 *\* *[-+/=)])",
        "is the star in {} part of the name?",
        {"It is": r"\1^*", "It means times": r"\1·"},
        context=r"[^\W\d] *\* *[=≈]",
    ),
    _Spelling(  # Three spaces set a label apart, as \quad does.
        r"^ *\( *([0-9]+|[a-h]|i{1,3}|iv) *\)(?= *[\w\\])"
        r"|(?<=[\w)}\]])(?<![A-Za-z]{2})(?:\\? ){3,}\(([0-9]+)\) *$",
        "is {} the label of its line, or a factor?",
        {"A label": "", "A factor": r"((\1\2))"},
    ),
    _Spelling(
        r"(?<![A-Za-z\\])log(2|10)(\.?[0-9]+)",
        "does {} have a base?",
        {"It has none": r"log(\1\2)", "It has": r"log\1(\2)"},
    ),
    _Spelling(
        r"log((?<=\\log)(?:2|10)|[3-9e])(?= *\()",
        "does {} name a base?",
        {"It does": r"log_(\1)", "It is a factor": r"log(\1)"},
    ),
    _Spelling(
        r"\\text\{[ (]*(byte|shannon|hartley|per ?cent)s?\b", "the only units are bits and nats", {}
    ),
    _Spelling(
        r"\\[bx]?cancel\{[^{}]*\} *[_^]", "write what is left after {} as a step of its own", {}
    ),
    _Spelling(r"(?i)\b(otherwise|else)\b", 'in place of "{}", write its condition: if z < 0', {}),
    _Spelling(
        r"(?<![\w.])([2-9])e(\+[0-9])(?![0-9])",
        "is the e in {} Euler's number, or a power of ten?",
        {"Euler's number": r"\1*e\2", "A power of ten": r"\1*10^(\2)"},
        context=r"\A[^\\{]*\Z",  # In LaTeX, it is always a product.
    ),
    _Spelling(r"\b[fg] *\^[ {(]*- *1[ })]*(?=\()", "give the inverse {} a name of its own", {}),
    _Spelling(
        rf"{_REFERS_BACK} (?:about|approximately|roughly){_VALUE}",
        'does "{}" go on from the value before it?',
        {"It does: ≈": " ≈"},
    ),
    _Spelling(
        rf"{_REFERS_BACK}{_VALUE}",
        'does "{}" go on from the value before it?',
        {"It does: =": "\n=", "It starts a new claim": " so"},
    ),
    _Spelling(
        r"(?i)\b(?:the )?(second )?derivative of\b"
        r"((?:(?![a-z]{2,} [a-z]{3}|\bis\b)[^=:,\n]){1,200}?)"
        r"(?: *\b(?:with respect to|wrt) +(\S+))? *(?:\bis\b(?![^\n]*=| *:| *$)|=)",
        'is "{}" the start of an equation?',
        {"It is": _as_derivative},
    ),
    _Spelling(
        r"^ *(Step *[0-9]+) *[-–]",
        "is the dash in {} a minus?",
        {"It is not": r"\1:", "It is": r"\1: -"},
    ),
    _Spelling(
        r"(?<![A-Za-z])(E\}?) *\^ *(?:2|\{2\}) *(\[[^][]*\]|\([^()]*\))",
        "is {} the square of an expectation?",
        {"It is": r"\1\2^2"},
    ),
    _Spelling(r"(?<=[A-Za-z]):-", "is the dash in {} a minus?", {"It is not": ":", "It is": ": -"}),
    _Spelling(
        r"(?:-{2,}>?|\.{3,}) *(?=\(\w{1,3}\) *$)", "does {} lead to a label?", {"It does": "  # "}
    ),
    _Spelling(r"<-(?= )", "does {} give a value?", {"It does: =": "=", "Less than minus": "< -"}),
)
# As they stand, these have a meaning. So they are asked about only if that one is refuted.
_ASKED_IF_REFUTED = (
    _Spelling(
        rf"(\b(\w+){_OPENS_CASE}.{{1,200}}?)(?:[,;]| and\b) *(?=\2{_OPENS_CASE})",
        "does a second case start after {}?",
        {"It does": "\\1\nif "},
    ),
    _Spelling(r"\bC *(\( *\w+ *, *\w+ *\))", "is {} a binomial?", {"It is": r"binomial\1"}),
    _Spelling(
        r"(?<![\w.])([0-9]+) *, *([0-9]+)(?![\w.])", "is {} one decimal?", {"It is": r"\1.\2"}
    ),
    _Spelling(r"([0-9]) *, *([0-9]{3})\b", "is {} part of one number?", {"It is": r"\1\2"}),
    _Spelling(r"(?<![0-9.])([0-9.]+) *: *([0-9.]+)", "is {} a ratio?", {"It is": r"\1/\2"}),
    _Spelling(
        r"(?<=[0-9)]) x (?=[\w(]|-[0-9])|(?<=[0-9])x(?=[0-9]|log|ln)",
        "does {} mean times?",
        {"It does": " * "},
    ),
    _Spelling(
        r"(?<=[\w)])(?: {5,}|\t|(?<=[0-9]) {3,}(?=\(?[-+*/x][0-9]+\)? *$))([-+*/(].*)$",
        "is {} a note in the margin?",
        {"It is": r"  # \1"},
    ),
    _Spelling(
        r"([(\[] *[+*/][^()=]*[)\]]) *$", "is {} a note in the margin?", {"It is": r"  # \1"}
    ),
    _Spelling(r"\b([0-9]+) ?C ?([0-9]+)\b", "is {} a binomial?", {"It is": r"binomial(\1, \2)"}),
    _Spelling(r"([0-9])e(-[0-9]+)", "is {} a power of ten?", {"It is": r"\1*10^(\2)"}),
    _Spelling(r"(?<=[\w)]) +\[[0-9]+\] *$", "is {} the label of its line?", {"It is": ""}),
    _Spelling(
        r"(\b(\w+) *[=≈][^=\n]{1,60}?)\band\b(?=\W*\2 *[=≈])",
        'does the "and" in {} list solutions?',
        {'It does: "or"': r"\1or"},
    ),
    _Spelling(
        r"(?<=\n)( *(\w+) *[=≈][-−./0-9 ]+)\n(?= *\2 *[=≈][-−./0-9 ]+$)",
        "do {} and the next line list solutions?",
        {'They do: "or"': r"\1 or "},
    ),
    _Spelling(
        r"(\w+) *(?:in|∈) *\{( *-? *[0-9]*\.[0-9]+) *,( *-? *[0-9]*\.[0-9]+) *\}",
        "are the values in {} rounded?",
        {"They are": r"\1 ≈ \2 or \1 ≈ \3"},
    ),
    _Spelling(_POWER_AND_INDEX, "is the subscript in {} in the exponent?", {"It is": r"^(\1_\2)"}),
    _Spelling(_POWER_AND_INDEX, "is the subscript in {} the base's?", {"It is": r"_\2^\1"}),
    _Spelling(
        r"\^ *((?![^\W\d] *[-+] *[2-9])[A-Za-z1] *[-+] *\w+\b)(?! *\^)",
        "is all of {} the exponent?",
        {"It is": r"^(\1)"},
    ),
    _Spelling(
        r"/ *(1 *[-+] *(?:\([^()]*\)| *\^ *-? *|\w)+)",
        "is all of {} below the line?",
        {"It is": r"/(\1)"},
    ),
    _Spelling(
        r"^ *[-*]",
        "does the {} only mark an item of a list?",
        {"It does": ""},
        context=r"(?m)^\s*[-*].*\n *[-*]",
    ),
    _Spelling(
        r"\^[ {]*\( *([12]) *\)[ }]*(?=\()",
        "does {} count derivatives?",
        {"It does": lambda m: "'" * int(m[1])},
    ),
    _Spelling(r"(log|ln) +(1 *[-+] *[\w^]+)", "is all of {} one logarithm?", {"It is": r"\1(\2)"}),
    _Spelling(r"log +(2|10)(?= *\()", "does {} name a base?", {"It does": r"log_(\1)"}),
    _Spelling(r"log(2 *(?:π|\\?pi))", "is all of {} one logarithm?", {"It is": r"log(\1)"}),
    _Spelling(
        r"\b(e(?= *- *[a-z]\b)|[a-z](?=2\b))",
        "has {} lost its exponent?",
        {"It has": r"\1^"},
        context=r"\A(?![\s\S]*(?:[a-z]1\b|e *\^))",
    ),
    _Spelling(r"(?<=[0-9]) *! *$", "does the {} only end the sentence?", {"It does": ""}),
    _Spelling(r"(?<=[\w)]) *\+ *-", "does {} mean ±?", {"It does": " ± "}),
    _Spelling(r"(?<=[0-9)]) *v(?= +\w+ *=)", 'does {} mean "or"?', {"It does": " or"}),
    _Spelling(
        r"((?:≈|~=|\\approx)\s*-? *[0-9]*[1-9])(0+)(?![0-9]|\.[0-9])",
        "are the zeros in {} rounded?",
        {"They are": lambda m: f"{m[1]}*10^({len(m[2])})"},
    ),
    _Spelling(
        r"(?<![\w.])([2-9])e([-−][0-9])\b",
        "is the e in {} Euler's number?",
        {"It is": r"\1*e\2"},
    ),
    _Spelling(r"\b(ln|log2|log10|log)e\b", "is {} a logarithm of e?", {"It is": r"\1(e)"}),
)


def check_spellings(source: Source) -> None:
    for spelling in (*_ALWAYS_ASKED, *_ASKED_IF_REFUTED):
        found = list(re.finditer(spelling.pattern, source.formulas, re.MULTILINE))
        if found and re.search(spelling.context, source.formulas):
            question = spelling.question.format(source.typed(*found[0].span()))
            fixes = [_fix(source, found, *reading) for reading in spelling.readings.items()]
            if spelling in _ALWAYS_ASKED:
                raise source.question(found[0].start(), question, *fixes)
            source.doubt(found[0].start(), question, *fixes)


def sigmoid_fixes(source: Source) -> list[Fix]:
    """In σ'(z) = σ(1 - σ) and in dσ/dz, each σ stands for σ(z)."""
    name = r"(?:σ|sigma)(?: *')*"
    call = re.search(
        rf"{name} *(?:\(|/ *[d∂]|\}} *\{{ *(?:d|\\partial)) *(\\?\w+) *[)}} =]", source.formulas
    )
    if not call:
        return []
    bare = re.finditer(rf"{name}(?! *(?:'|\( *{re.escape(call[1])} *\)))", source.formulas)
    return [source.edited(f"σ({call[1]})", [(m.end(), m.end(), f"({call[1]})") for m in bare])]


def _fix(
    source: Source,
    found: list[re.Match[str]],
    label: str,
    new: str | Callable[[re.Match[str]], str],
) -> Fix:
    edits = [(*m.span(), m.expand(new) if isinstance(new, str) else new(m)) for m in found]
    return source.edited(label, edits)
