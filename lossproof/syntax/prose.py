"""English words around a formula, as in "Taking logs, we get …" and "… (by the chain rule)".

Words are set aside only where the line is a whole claim without them. `words` asks about the rest.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from lossproof.syntax.names import BUILT_IN, GREEK, LINKING_WORDS, REASON_WORDS, spelled

# A run of words is prose if it has one of these or starts a sentence, so `lr grad` is none.
_COMMON = {*REASON_WORDS, "the", "this", "that", "which", "it", "we", "is", "are", "to", "i.e."}
_COMMON |= {"but", "also", "put", "and", "then", "so", "of", "in", "at", "on", "an", "be", "a"}
# These say how a step was made, and nothing about what it claims.
_NEUTRAL = re.compile(
    r"(?i)(rearrang|simplif|expand|factor|collect|multipl|divid|add|subtract|cancel"
    r"|solv|exponentiat|combin|cross-multipl|tak|start|want|know|get|have|obtain|find|see|note)\w*|logs?"
    r"|answer|algebra|reciprocals|define|zero"
    r"|terms|both|sides|first|next|here|clearly|again|chain|product|quotient|rule|step|proof"
)
# These may change what the formula after them claims.
_MEANINGFUL = re.compile(
    r"(?i)\b(not|no|never|cannot|false|wrong|incorrect|reject\w*|discard\w*|impossible|unless|or"
    r"|if|when|where|for|with|at|in|provided|assuming|minus|negative|plus|half|twice|times|squared?"
    r"|inverse|about|approx\w*|roughly|less|greater|most|least|equals?|bits?|nats?|base)\b"
)
_HARMLESS = re.compile(r"(?i)\b(at the \w+|in other words|solv\w+ for|with respect to)\b")
# Without a comma, only these lead to a claim. "This is" would link it to the line before.
_LEADS_TO_A_CLAIM = re.compile(
    r"(?i)(,|i\.e\.|\b(we (get|have|obtain|find|see|need)|put|define|consider|simplify|solv\w+"
    r"|also|but|here|clearly|that|given by|from|from which|since|rule)"
    r"|(?<!this)(?<!which)(?<!that)(?<!\bit) (is|are)) *$"
)
_WORD = (
    r"(?:i\.e\.|[Aa](?= +[a-z]{3})"
    r"|[A-Za-z][a-z]+(?:-[a-z]{3,})?(?![\w'(^]| *(?!<?=>)[=<>≈≤≥:+*/^]))"
)
_OPENING = re.compile(
    r"(?m)^ *(?P<label>Step *[0-9]+ *[:.)] *"
    r"|(?:Divid|Multiply|Add|Subtract)\w* [^=<>≈≤≥,:\n]{1,60}?"
    r"(?:,|: |(?=gives\b|we (?:get|have|obtain)\b)))?"
    rf" *(?P<words>{_WORD}(?:(?: *, *| +){_WORD}){{0,30}}(?: *,|\.(?![0-9]))?)?"
)
_REASON = re.compile(
    rf"(?m)(?<=[\w)\]}}]) *(?:\( *((?:{'|'.join(REASON_WORDS)}) [A-Za-z -]{{1,60}})\)"
    r"|\b((?:by|using) [A-Za-z -]{1,60}?))(?= *(?:=|$))"
)
_RELATION = re.compile(r"[=<>≈≤≥]|\\(approx|[gl]eq?)\b")
_IN_A_FORMULA = re.compile(r"([A-Za-z]+) *(?=[=<>≈+*/^(_])|[=<>≈+*/^(] *([A-Za-z]+)")


def prose_in(text: str, declared: str) -> Iterator[tuple[int, int]]:
    """Where such words stand. One that links formulas, such as "so", is left out of them."""
    if not _RELATION.search(text):
        return
    names = {"".join(groups) for groups in _IN_A_FORMULA.findall(f"{text} {declared}")}
    for found in _OPENING.finditer(text):
        rest = text[found.end() :].partition("\n")[0]
        if found["label"] and (found["label"].startswith("Step") or _is_claim(rest)):
            yield found.span("label")
        if found["words"]:
            yield from _opening(found, names)
    for found in _REASON.finditer(text):
        words = found[1] or found[2]
        before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        is_plain = not _MEANINGFUL.search(words) and all(len(word) > 1 for word in words.split())
        if is_plain and _RELATION.search(before):
            yield found.span()


def is_neutral(words: str) -> bool:
    listed = re.findall(r"i\.e\.|[a-z][a-z-]+", words.lower())
    return all(w in _COMMON or w in LINKING_WORDS or _NEUTRAL.fullmatch(w) for w in listed)


def _is_claim(rest: str) -> bool:
    rest = re.sub("^ *<?=>", "", rest)
    return bool((relation := _RELATION.search(rest)) and rest[: relation.start()].strip(" $&"))


def _opening(found: re.Match[str], names: set[str]) -> Iterator[tuple[int, int]]:
    text, (start, end) = found.string, found.span("words")
    words = list(re.compile(r"i\.e\.|[A-Za-z-]+").finditer(text, start, end))
    # A formula may start with a word, as in "so log p". Before a comma, it cannot.
    comma = text.rfind(",", start, end)
    if name := next((w for w in words if w.start() > comma and _is_name(w[0], names)), None):
        words = words[: words.index(name)]
        words = words[:-1] if words and words[-1][0] in "Aa" else words
        end = max(words[-1].end(), comma + 1) if words else start
    said, rest = text[start:end], text[end:].partition("\n")[0]
    lower = [word[0].lower() for word in words]
    is_prose = re.match("[A-Z][a-z]{3}", said) or {*lower} & _COMMON
    if not is_prose or _MEANINGFUL.search(_HARMLESS.sub("", said)):
        return
    is_premise = lower[-1] in ("since", "because", "as") and "," in rest
    is_heading = re.match("[A-Za-z ]*:", rest)  # The lexer reads those.
    has_dash = lower[-1] == "rule" and rest.lstrip().startswith("-")  # which may be no minus
    if is_premise or is_heading or has_dash or (len(words) == 1 and lower[0] in LINKING_WORDS):
        return
    signs = [LINKING_WORDS.get(word) for word in lower]
    links = [
        k for k, sign in enumerate(signs) if sign in ("=>", "<=>") or (sign, k) == ("given", 0)
    ]
    if not rest.strip():
        yield start, end
    elif _is_claim(rest) and (signs[-1] not in (None, "and") or _LEADS_TO_A_CLAIM.search(said)):
        kept = words[links[-1]].span() if links else (end, end)
        yield from ((start, kept[0]), (kept[1], end))


def _is_name(word: str, names: set[str]) -> bool:
    """Whether it is built in, stands beside an operator somewhere, or is too short for a word."""
    if word.lower() in {*_COMMON, *LINKING_WORDS, "minimum", "maximum"}:
        return False
    is_built_in = spelled(word.lower()) in {*BUILT_IN, *GREEK, "var", "cov", "smooth", "constant"}
    return word in names or len(word) < 3 or is_built_in
