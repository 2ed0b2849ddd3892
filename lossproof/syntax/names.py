"""The parts of a name such as theta_hat_1, and the marks of the names that an expansion makes."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from lossproof.syntax.tree import FUNCTIONS, Kind, Node

GREEK = frozenset(
    re.findall(
        r"\w+",
        """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
        tau upsilon phi chi psi omega ell Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega""",
    )
)
OPERATORS = ("sum", "prod", "forall", "limit", "argmin", "argmax", "diff", "grad", "hessian")
BUILT_IN = frozenset({*FUNCTIONS, *OPERATORS, "ind", "log1p", "expm1"})
KEYWORDS = {"smooth", "constant", "any", "inf", "oo", "infinity", "nan", "not"}
KEYWORDS |= {"Bernoulli", "Categorical", "Bern", "Ber", "Cat", "Var", "var", "Cov", "cov", "KL"}
FUNCTION_WORDS = ("log2", "log10", "log", "ln", "exp", "sqrt", "sin", "cos")
# A factor in a run of letters such as xlogx.
PIECE = re.compile("|".join([*FUNCTION_WORDS, *sorted(GREEK, key=len, reverse=True), r"\d+|.\d*"]))
ACCENTS = ("hat", "bar", "tilde", "mathcal", "mathbf", "prime")
# The space in the name of a quantity. A common space marks the names that the checker makes.
SPACE = "\u00a0"
LOG_LIKELIHOODS = ("l", "ell", "ll", "LL", "NLL", "logL")
USUAL_INDICES = frozenset("ijk")
OBSERVATION = Node(Kind.NAME, "i")
_SPELLINGS = {
    **{"ln": "log", "asin": "arcsin", "acos": "arccos", "atan": "arctan", "lim": "limit"},
    **{"maximum": "max", "minimum": "min", "Pr": "P"},
    **{"ℝ": "R", "ℤ": "Z", "ℕ": "N", "ℓ": "ell", "ϵ": "epsilon", "ϕ": "phi", "ϑ": "theta"},
}
# The one spelling of each sign that can be typed in several ways.
SIGNS = {
    **{"−": "-", "–": "-", "·": "*", "⋅": "*", "×": "*", "∗": "*", "÷": "/", "**": "^"},
    **{"≤": "<=", "≥": ">=", "≠": "!=", "≈": "~=", "==": "=", "≔": ":=", "∼": "~"},
    **{"⇔": "<=>", "⟺": "<=>", "<->": "<=>", "↔": "<=>", "⇒": "=>", "⟹": "=>", "→": "->"},
    **{"∈": "in", "∀": "forall", "…": "...", "||": "‖", "′": "'", "’": "'", "∴": "=>"},
    **{"+/-": "±", "∩": ",", "@": "*"},
}
# Unlike =>, these words also assert what stands before them.
CONCLUDING = ("so", "and so", "so that", "thus", "hence", "therefore", "then", "∴", r"\therefore")
REASON_WORDS = ("by", "since", "because", "as", "using", "from", "assuming")
# The words that are part of a formula, and the sign that each stands for.
LINKING_WORDS = {
    **{word: word for word in ("and", "or", "in")},
    **dict.fromkeys(("for all", "for every", "for each"), "forall"),
    **dict.fromkeys(("for", "where", "with", "if", "when", "provided"), "where"),
    **dict.fromkeys(("iff", "if and only if", "exactly when", "equivalently"), "<=>"),
    **dict.fromkeys(("implies", "only if", "only when", "gives", "yields", *CONCLUDING), "=>"),
    **dict.fromkeys(("given", "assume", "suppose"), "given"),
    **dict.fromkeys(("let", "set", "setting", "recall", "similarly", "finally", "now"), "let"),
}


class Parts(NamedTuple):
    """What is printed of a name or a member. Two with the same parts look alike."""

    letter: str
    accents: tuple[str, ...]
    subscripts: tuple[str, ...]
    stars: int
    raised: bool  # the observation's index, which is a superscript


def parts(name: str, indices: tuple[Node, ...] = ()) -> Parts:
    letter, *suffixes = name.split("_")
    if numbered := re.fullmatch(r"([A-Za-z]+)([0-9]+)", letter):
        letter, suffixes = numbered[1], [numbered[2], *suffixes]
    accents = tuple(suffix for suffix in suffixes if suffix in ACCENTS)
    below = [suffix for suffix in suffixes if suffix not in (*ACCENTS, "star", "")]
    raised = indices[:1] == (OBSERVATION,)
    below += map(str, indices[raised:])
    return Parts(letter, accents, tuple(below), suffixes.count("star"), raised)


def is_plain(name: str) -> bool:
    """Whether the plain syntax could have this name, unlike P(y = 1 | x)."""
    return bool(re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name))


def slot(place: int) -> str:
    """What stands in a name such as P(y = ① | x) for an index or an argument."""
    return chr(ord("①") + min(place, 19))


def name_for(quantity: Node) -> str:
    """The name of a quantity such as P(y = 1 | x): its own text."""
    return str(quantity).replace(" ", SPACE).replace("'", "′")


def filled(text: str, names: Iterable[str]) -> str:
    """The text with P(y = 2 | x) for P(y = ① | x)[2], and so for each of these names."""

    def put_in(use: re.Match[str]) -> str:
        values = re.split(r", (?![^(\[]*[)\]])", use[3][1:-1])
        name = use[1].translate({ord(slot(place)): value for place, value in enumerate(values)})
        return re.sub(r"\b(\w+)\s=\s\1\b", r"\1", name).replace("(", use[2] + "(", 1)

    inner = r"(?:[^()\[\]]|\[[^\[\]]*\]|\([^()]*\))*"
    for name in sorted({name.rstrip("'") for name in names if slot(0) in name}, key=len):
        use = rf"(?<!\w)({re.escape(name)})('*)(\[{inner}\]|\({inner}\))"
        text = re.sub(use, put_in, text)
    return text.replace(SPACE, " ")


def spelled(token: str) -> str:
    """The one spelling of a name: ``eta`` for ``η``, ``log`` for ``ln``."""
    if "Α" <= token[:1] <= "ω":
        words = unicodedata.name(token[0]).replace("LAMDA", "LAMBDA").split()
        return (words[-1].title() if "CAPITAL" in words else words[-1].lower()) + token[1:]
    return _SPELLINGS.get(token, token)


def unprimed(formula: Node | str) -> str:
    """As it was written, without the marks of the fresh names that an expansion gives."""
    return re.sub(r"'\d+", "", str(formula))


def listed(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else names[0]
