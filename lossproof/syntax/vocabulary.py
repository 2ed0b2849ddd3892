"""The English that the checker knows. Any other word may change what a formula claims."""

from __future__ import annotations

import re

from lossproof.syntax.names import LINKING_WORDS, REASON_WORDS

# These are never names, unless they stand beside an operator.
COMMON = {*REASON_WORDS, "the", "this", "that", "these", "which", "it", "we", "is", "are", "be"}
COMMON |= {"to", "of", "on", "at", "an", "but", "also", "our", "its", "has", "have", "get", "wrt"}
COMMON |= {"solve", "rule", "note", "ie"}
_STEPS = (
    r"(rearrang|simplif|expand|factor|collect|multipl|divid|add|subtract|cancel|solv|exponentiat"
    r"|combin|comput|appl|complet|rewrit|writ|defin|start|check|taking)\w*"
)
# These say how a step was made or what a formula is called, and nothing about what it claims.
_NEUTRAL = re.compile(
    rf"{_STEPS}|(want|know|get|obtain|find|see|follow|need|requir|desir|claim)\w*"
    r"|(log|logarithm|derivative|gradient|reciprocal|fraction|term|side|rule|law|power|square|sum"
    r"|step|part|question|exercise|result|answer|function|value|equation|formula|word|bracket)s?"
    r"|algebra|chain|product|quotient|common|denominator|numerator|top|bottom|linearity"
    r"|property|properties|identity|loss|likelihood|entropy|sigmoid|softmax|odds|expectation|exp"
    r"|both|second|next|here|clearly|again|proof|done|cross|putting|out|over|through|respect"
    r"|other|can|put|means|satisfies|becomes|says|shows?|shown|equals?|all|real|bits?|nats?"
    r"|per|token|average|mean|total|expected|perplexity|logit|score"
)
# Without a comma, only these lead to a formula. "This is" would link it to the line before.
LEADS_TO_A_FORMULA = re.compile(
    r"(?i)([,:]|\b(get|have|obtain|find|see|need|want|know|note|take|put|define|consider|simplify"
    r"|solv\w+|rearranging|substituting|taking|putting|plugging in|means|satisfies|becomes|says|ie"
    r"|at the \w+um|also|but|here|clearly|that|the|given by|from|from which|since|because|rule"
    r"|when|gives|as|write|require|leaving|multiplying|sides of)"
    r"|(?<!this)(?<!which)(?<!that)(?<!\bit) (is|are|equals))\W*$"
)
GIVES_A_REASON = re.compile(rf"(?i)\W*({'|'.join(REASON_WORDS)}|always$)\b")
_INSTRUCTS = re.compile(
    rf"(?i)((now|we|next|then|first|finally|and|can|step \d+)\W+)*({_STEPS}|\w+ing\b|take|set|put"
    r"|substitute|plug|differentiate|use|let|consider|recall|case|part|step|move|raise"
    r"|square|bring|pull|group)"
)
# Whoever writes one of these may not accept a counterexample, even to a later line.
MAY_ASSUME = re.compile(
    r"(?i)positive|negative|independen|\bbase\b|binary|probabilit|normali[sz]|reject|large|small"
    r"|\b(sums?|adds?) (up )?to|\biid\b|i\.i\.d|uncorrelated|one-hot|bernoulli|symmetric|uniform"
    r"|unbiased|cent(e?red)|mean zero|zero mean|but also|^(let|suppose|assume|write|define) \w\b"
)
_NUMBER = r"(zero|one|two|three|four|five|six|seven|eight|nine|ten|half)\b"
_GIVES_A_VALUE = re.compile(
    r"(?i)(\b(is|are|be|equals|becomes|gets?|gives?|yields|leaves|obtain|have|find|about|roughly"
    r"|around|or|i\.e\.|approx\w*"
    r"|(reduce|simplifie|come|lead|amount|cancel|add|sum)s to)\b\.?|:) *(us |just )?"
    rf"([-−(\\.0-9]|(?!a )\w\b|\w+\(|(log|ln) \w\b|{_NUMBER})"
)
_DENIES = re.compile(
    r"(?i)\b(not|no|never|cannot|false|wrong|incorrect|mistake|impossible|unless)\b"
)
_PROPERTY = re.compile(
    r"(?i)\b((maxim|minim)(um|a|al|i[sz]e[dr])(?! likelihood)|convex|concave|(in|de)creasing|max"
    r"|min|(posi|nega)tive(?! (log|class|label|example|root))|undefined|base|equality"
    r"|(small|larg|low|high)est|are (equal|the same))\b"
)
_ONLY_NAMES_IT = re.compile(r"(?i)\W*(at|to|for|(we )?(find|want|need|look)|log|ln|exp)\b")
# A number that is what a step works with, or the number of a part.
_OPERAND = re.compile(
    r"(?i)\b(by|out|the|step|case|line|equation|example|exercise|problem|question|part|class"
    r"|(equal|it|this) to|add\w*|subtract\w*|cancel\w*)\b"
    r"([^A-Za-z]|(log|ln|exp|[A-Za-z])(?![A-Za-z]))+"
)
_STATES_A_CONCLUSION = re.compile(r"(?i)\b(this is|it is|we|answer|so|hence|therefore)\b")
SETS_IT_TO_ZERO = re.compile(r"(?i)((now|we|and) )*set\w* (this|it) (equal )?to (zero|0)[ ,a-z]*")
TIES_TO_A_VALUE = re.compile(
    r"(?i)(so|hence|thus|therefore|(the )?answer)\b.*\b(is|are|equals)$|.*(derivative|gradient) is$"
    r"|(simplif|expand|factor|cancel|add|combin|putting over|differentiat|evaluat)"
    r"|(so )?(this|we get|we obtain)$"
)
DIFFERENTIATES = re.compile(r"(?i)differentiat|.*(derivative|gradient) is$")
TAKES_LOGS = re.compile(r"(?i)tak\w+ (the )?log|log.likelihood")
SETS_A_GOAL = re.compile(r"(?i)solve|want|need|require\b|\bset\b")
OPENS_AN_ASIDE = re.compile(r"(?i)\b(since|because|note|recall|but|know|using|and|as)\b")
CHANGES_A_VALUE = re.compile(r"(?i)(taking|divid|multipl|exponentiat)(?!.*(top|numerator|out))")
ENDS_A_PROOF = re.compile(
    r"(?i)\b(done|proof|required|desired|claimed|shown|proves?d?|follows)\W*$"
)
_REFERS_BACK = re.compile(r"(?i)(so|hence|thus|therefore|then|and|which|this|that|it|is|i\.e)\b")


def is_known(word: str) -> bool:
    return word in COMMON or word in LINKING_WORDS or bool(_NEUTRAL.fullmatch(word))


def is_neutral(phrase: str) -> bool:
    words = re.findall(r"[a-z]{2,}|[+*/^(=]|\.[0-9]", phrase.lower())
    return all(map(is_known, words)) and not MAY_ASSUME.search(phrase)


def _cites_a_law(clause: str, is_reason: bool) -> bool:
    return bool(GIVES_A_REASON.match(clause) or (is_reason and re.search(r"\w (is|are)\b", clause)))


def makes_a_claim(phrase: str, is_reason: bool = False) -> bool:
    """Whether it states a result, as "This is a maximum" and "The answer is 4" do.

    A phrase that `is_reason` may cite a law, as "(log 1 = 0)" and "(a square is positive)" do.
    """
    clauses = re.sub(r" *([^\w ]) *", r"\1", phrase).split(",")
    clauses = [
        c for c in clauses if _STATES_A_CONCLUSION.search(c) or not _cites_a_law(c, is_reason)
    ]
    return any(
        _GIVES_A_VALUE.search(clause)
        or _DENIES.search(clause)
        or (_PROPERTY.search(clause) and not _ONLY_NAMES_IT.match(clause))
        or (
            not is_reason
            and re.search(r"[0-9+*/^=<>\\]|\b(\w{1,3}|sigm\w+)\(", _OPERAND.sub("", clause))
        )
        for clause in clauses
    )


def refers_back(phrase: str) -> bool:
    """Whether words in a formula's line say something about it, as "which is small" does."""
    return bool(_REFERS_BACK.match(phrase)) and not _says_nothing(phrase)


def _says_nothing(phrase: str) -> bool:
    return is_neutral(phrase) and not re.search(r"(?i)\b(is|are|equals) \w", phrase)


def announces_a_step(phrase: str) -> bool:
    """Whether a line of words is about the next line, as "Now expand" and "The loss is" are."""
    return bool(
        _says_nothing(phrase) or _INSTRUCTS.match(phrase) or LEADS_TO_A_FORMULA.search(phrase)
    )
