"""The English that the checker knows. Every list is closed, and any other word is in doubt."""

from __future__ import annotations

import re

from lossproof.syntax.names import LINKING_WORDS, REASON_WORDS

# These are never names, unless they stand beside an operator.
COMMON = {*REASON_WORDS, "the", "this", "that", "these", "which", "it", "we", "is", "are", "be"}
COMMON |= {"to", "of", "on", "at", "an", "but", "also", "our", "its", "has", "have", "get", "wrt"}
COMMON |= {"solve", "rule", "note"}
# These say how a step was made or what a formula is called, and nothing about what it claims.
_NEUTRAL = re.compile(
    r"(rearrang|simplif|expand|factor|collect|multipl|divid|add|subtract|cancel|solv|exponentiat"
    r"|combin|taking|start|want|know|get|obtain|find|see|defin|mean|writ|follow|complet"
    r"|derivative|comput|appl|gradient|logarithm|reciprocal|fraction|term|side)\w*"
    r"|logs?|answer|algebra|zero|equal|both|second|next|here|clearly|again|chain|product|quotient|step"
    r"|proof|done|cross|out|over|common|denominator|respect|loss|likelihood|entropy|sigmoid|other"
    r"|words|can|put|need|satisfies|becomes|says|power|part|question|exercise|result|check"
)
# Without a comma, only these lead to a formula. "This is" would link it to the line before.
LEADS_TO_A_FORMULA = re.compile(
    r"(?i)([,:.]|\b(get|have|obtain|find|see|need|want|know|note|take|put|define|consider|simplify"
    r"|solv\w+|rearranging|substituting|taking|putting|plugging in|means|satisfies|becomes|says"
    r"|also|but|here|clearly|that|the|given by|from|from which|since|because|rule|when)"
    r"|(?<!this)(?<!which)(?<!that)(?<!\bit) (is|are))\W*$"
)
GIVES_A_REASON = re.compile(rf"(?i)\W*({'|'.join(REASON_WORDS)}|always)\b")
# Whoever writes one of these may not accept every counterexample.
MAY_ASSUME = re.compile(
    r"(?i)positive|negative|independen|\bbase\b|binary|probabilit|normali[sz]|reject|large|small"
    r"|\b(sums?|adds?) (up )?to|\b(is|are|at) (zero|one)\b"
)
_NUMBER = r"(zero|one|two|three|four|five|six|seven|eight|nine|ten|half)\b"
_VALUE = rf"([-−(\\.0-9]|(?!a )\w\b|\w+\(|(log|ln) \w\b|{_NUMBER})"
_GIVES_A_VALUE = re.compile(
    rf"(?i)(\b(is|are|be|equals|becomes|get|about|approximately|roughly)|:) +(also |just )?{_VALUE}"
)
_DENIES = re.compile(r"(?i)\b(not|no|never|cannot|false|wrong|incorrect|impossible|unless)\b")
_PROPERTY = re.compile(
    r"(?i)\b((maxim|minim)(um|a|al|i[sz]e[dr])(?! likelihood)|convex|concave|(in|de)creasing"
    r"|(posi|nega)tive(?! (log|class|label|example|root))|undefined|base|equality)\b"
)
_ONLY_NAMES_IT = re.compile(r"(?i)\W*(at|to|for|(we )?(find|want|need|look)|log|ln|exp)\b")
_NUMBERS_A_PART = re.compile(
    r"(?i)\b(multipl|divid|add|subtract|factor|cancel|substitut|rais|set|step|case|line|equation"
    r"|example|exercise|problem|question|part|class|tak|differentiat|apply)"
)
_REFERS_BACK = re.compile(
    r"(?i)(so|hence|thus|therefore|then|and|which|this|it|is|about|approx\w*|(with )?equality)\b"
)


def is_known(word: str) -> bool:
    return word in COMMON or word in LINKING_WORDS or bool(_NEUTRAL.fullmatch(word))


def is_neutral(phrase: str) -> bool:
    return all(map(is_known, re.findall(r"[a-z]{2,}|[+*/^(]", phrase.lower())))


def makes_a_claim(phrase: str, is_set_apart: bool) -> bool:
    """Whether it may be true or false, as "This is a maximum" and "The answer is 4" are.

    Words that are set apart after a formula are a reason, unless they go on from the formula.
    """
    if is_set_apart and not _REFERS_BACK.match(phrase):
        return bool(_DENIES.fullmatch(phrase) or _PROPERTY.fullmatch(phrase.strip(" 0123456789")))
    clauses = [part for part in phrase.split(",") if not GIVES_A_REASON.match(part)]
    return any(
        _GIVES_A_VALUE.search(clause)
        or _DENIES.search(clause)
        or (_PROPERTY.search(clause) and not _ONLY_NAMES_IT.match(clause))
        or (re.search(r"[0-9+*/^=<>\\]|\w\(", clause) and not _NUMBERS_A_PART.search(clause))
        for clause in clauses
    )
