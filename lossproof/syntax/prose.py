"""English words around a formula, as in "Taking logs, we get …" and "… (by the chain rule)"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lossproof.syntax.names import BUILT_IN, GREEK, LINKING_WORDS, REASON_WORDS, spelled

# A run of words is prose if it has one of these, so that `lr grad` stays a product.
_COMMON = {
    *REASON_WORDS,
    *("the", "this", "that", "these", "which", "it", "we", "is", "are", "to", "but", "also"),
    *("put", "both", "i.e.", "and", "then", "so"),
}
# These may change what the formula after them claims, so the checker asks about them.
_MEANINGFUL = re.compile(
    r"(?i)\b(not|no|never|cannot|false|wrong|incorrect|reject\w*|discard\w*|impossible|unless|or"
    r"|if|when|where|for|with|at|in|provided|assuming|minus|negative|plus|half|twice|times|squared?"
    r"|inverse|about|approx\w*|roughly|less|greater|most|least|equals?|bits?|nats?|base)\b|\bof\W*$"
)
_HARMLESS = re.compile(r"(?i)\b(at the \w+|in other words|solv\w+ for|with respect to)\b")
_WORD = (
    r"(?:i\.e\.|[Aa](?= +[a-z]{3})|[A-Za-z][a-z]+(?:-[a-z]{3,})?(?![\w'(^]| *[=<>≈≤≥:+*/^]| - ))"
)
_WORDS = rf"{_WORD}(?:,? +{_WORD})*"
_OPENING = re.compile(
    rf"(?m)^ *(?P<label>Step *[0-9]+ *[:.)] *)?(?P<words>{_WORDS}(?:,|\.(?![0-9]))?)?"
)
_REASON = re.compile(
    rf"(?m)(?<=[\w)\]}}]) +(?:\(((?:{'|'.join(REASON_WORDS)}) [A-Za-z -]+)\)"
    rf"|((?:by|using) [A-Za-z -]+?))(?= *(?:=|$))"
)


def prose_in(text: str, declared: str) -> Iterator[tuple[int, int]]:
    """Where such words stand. One that links formulas, such as "so", is left out of them."""
    for found in _OPENING.finditer(text):
        if found["label"]:
            yield found.span("label")
        if found["words"]:
            yield from _opening(found, f"{text} {declared}")
    for found in _REASON.finditer(text):
        words = found[1] or found[2]
        if not _MEANINGFUL.search(words) and all(len(word) > 1 for word in words.split()):
            yield found.span()


def _opening(found: re.Match[str], whole: str) -> Iterator[tuple[int, int]]:
    start, end = found.span("words")
    words = list(re.compile(r"i\.e\.|[A-Za-z-]+").finditer(found.string, start, end))
    # A formula may start with a word, as in "so log p". Before a comma, it cannot.
    commas = found.string.rfind(",", start, end)
    if name := next((w for w in words if w.start() > commas and _is_name(w[0], whole)), None):
        words, end = words[: words.index(name)], name.start()
    said = found.string[start:end]
    lower = [word[0].lower() for word in words]
    is_sentence = bool(re.match(r"[A-Z][a-z]{3}", said)) and not _is_name(words[0][0], whole)
    if not (is_sentence or {*lower} & _COMMON) or _MEANINGFUL.search(_HARMLESS.sub("", said)):
        return
    rest = found.string[end:].partition("\n")[0]
    is_premise = lower[-1] in ("since", "because", "as") and "," in rest
    if is_premise or (len(words) == 1 and lower[0] in LINKING_WORDS):
        return
    links = [word for word in words if LINKING_WORDS.get(word[0].lower()) not in (None, "and")]
    if heading := re.match(r"[^=<>≈≤≥:\\]*:(?!=)", rest):
        if not re.fullmatch("[A-Za-z ]+[0-9]*:", said + heading[0]):  # The lexer reads that one.
            yield start, end + heading.end()
    elif links and rest.strip():
        yield from ((start, links[-1].start()), (links[-1].end(), end))
    else:
        yield start, end


def _is_name(word: str, whole: str) -> bool:
    """Whether it is built in, stands beside an operator somewhere, or is too short for a word."""
    if word.lower() in _COMMON or word.lower() in LINKING_WORDS or word in "Aa":
        return False
    is_used = re.search(rf"\b{word} *[=<>≈+*/^(_]|[=<>≈+*/^(] *{word}\b", whole)
    is_built_in = spelled(word.lower()) in {*BUILT_IN, *GREEK, "var", "cov", "smooth", "constant"}
    is_short = len(word) < 3 and word.lower() not in (
        "of",
        "in",
        "at",
        "on",
        "an",
        "us",
        "be",
        "no",
    )
    return bool(is_used) or is_short or (is_built_in and word not in ("minimum", "maximum"))
