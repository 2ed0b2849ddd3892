"""LaTeX to the surface tree: what is printed, without sizes, spaces, colours and alignment."""

from __future__ import annotations

import itertools
import re
from dataclasses import replace

from lossproof.syntax import sizes
from lossproof.syntax.errors import Unreadable
from lossproof.syntax.latex import commands
from lossproof.syntax.latex.macros import Stream, Token, expanded, text_of
from lossproof.syntax.names import LINKING_WORDS, spelled
from lossproof.syntax.plain import plain_items
from lossproof.syntax.surface import (
    Fraction,
    Group,
    Item,
    Items,
    Name,
    Number,
    Prose,
    Sign,
    at,
    has,
    lone_name,
    name_of,
    nested,
    sign_of,
)
from lossproof.syntax.vocabulary import COMMON

# Characters that are read together. Unlike plain text, 2e3 is a product here, and so is x2.
_RUN = re.compile(r"[0-9]+(\.[0-9]+)?|\.[0-9]+|[A-Za-z]+|<=>|[<>!:]=|[=-]>|=!|\.\.\.|&&|\|\|")
# Without braces, TeX would lower only the first letter of these.
_LABEL = re.compile(r"(hat|bar|star|tilde|emp|pos|neg|old|new|opt|min|max|theta|[ijk]{2})\b")
# Text such as "(if y = 1)": its bracket, its first word, and what follows the formula.
_CONDITION = re.compile(
    r" *(\()? *(if|for all|for|when|where|at) "
    r"\$?[^$]*?(?:[=<>]|\\(?:[gln]e|in))[^$]*?\$?((?(1)\))[ .,]*)"
)
_NEXT_FORMULA = re.compile(r"\s*(\$|\\\()")  # after a $, as in $$ and in $a = b$ $c = d$
_LINKING_WORDS = LINKING_WORDS | {"at": "where", "case": "where"}
_BRACKETS = ("(", ")", "[", "]", "{", "}", "|", "‖", "mid", "/", "(|", "|)", "(‖", "‖)")


def is_latex(text: str) -> bool:
    """A backslash, a dollar, ^{, _{ or &= outside a reason marks it."""
    formulas = "\n".join(line.partition("#")[0] for line in text.splitlines())
    return bool(re.search(r"[\\$]|[\^_]\s*\{|&\s*=|=\s*&", formulas))


def latex_items(text: str, macros: str, offset: int = 0) -> list[Item]:
    """The flat items of a text that starts at `offset`. Each line break is the sign `line`."""
    try:
        tokens = expanded(text, macros)
    except Unreadable as error:
        raise Unreadable(offset + error.at, str(error)) from None
    if len(tokens) > sizes.CHARACTERS:
        raise Unreadable(offset, "with its macros expanded, it is past the limit on length")
    placed = [t._replace(at=offset + t.at, end=offset + t.end) for t in tokens]
    return _Lexer(placed, 0, has_commands="\\" in text or "$" in text).items()


class _Lexer:
    def __init__(self, tokens: list[Token], depth: int, has_commands: bool):
        self.stream, self.depth, self.found = Stream(tokens), depth, list[Item]()
        self.has_commands = has_commands
        if tokens and depth > sizes.BRACKETS:
            raise Unreadable(tokens[0].at, f"past the limit of {sizes.BRACKETS} on nesting")

    def items(self) -> list[Item]:
        while self.stream.waiting:
            token = self.stream.take()
            for item in self._read(token):
                placed = replace(item, start=token.at, end=self.stream.end)
                self.found.append(item if item.end else placed)
        return self.found

    def _inner(self, tokens: list[Token]) -> list[Item]:
        found = _Lexer(tokens, self.depth + 1, self.has_commands).items()
        return [item for item in found if sign_of(item) != "line"]

    def _argument(self, owner: Token) -> Items:
        braced, tokens = self.stream.sees("{"), self.stream.argument(owner)
        takes_one = (*commands.FONTS, *commands.ACCENTS, *commands.UPRIGHT, *commands.TEXT)
        last = tokens[-1] if tokens else owner
        while not braced and last.text in takes_one:  # as in x_\text{old} and \hat\mathbf{y}
            braced, more = self.stream.sees("{"), self.stream.argument(last)
            tokens += _in_braces(more, last) if braced else more
            last = tokens[-1]
        return nested(self._inner(tokens))

    def _read(self, token: Token) -> list[Item]:
        text = token.text
        if text == "\n":
            return [Sign("line")]
        if text.isspace() or text in commands.SPACES:
            return []
        if text in (r"\[", r"\]") or (
            text in ("$", r"\)") and _NEXT_FORMULA.match(self._coming(9))
        ):
            return [Sign("row")]
        if text == "{":
            return self._braced(self._inner(self.stream.until("}", token)), token)
        if text == "}":
            raise Unreadable(token.at, "this } closes nothing")
        if text in "^_":
            return self._script(token)
        return self._command(token) if text.startswith("\\") else self._characters(token)

    def _script(self, token: Token) -> list[Item]:
        # As in plain text, x^(n - 1) and e^-x are read as they are meant.
        signed = re.match(r"\s*-\s*[\w\\(]", self._coming(9))
        if token.text == "_" and (label := _LABEL.match(self._coming(9))):
            word = [self.stream.take() for _ in label[0]]
            return [Sign("_"), Group("", nested(self._inner(word)), "")]
        if self.stream.sees("(") or (token.text == "^" and (signed or self._raises_a_member())):
            return [Sign(token.text)]
        sign = Sign(token.text, start=token.at, end=token.end)
        return [sign, Group("", self._argument(token), "")]

    def _raises_a_member(self) -> bool:
        """In plain text with braces, p^y_i is p^(y_i). LaTeX would print it as (p_i)^y."""
        base = name_of(at(self.found, len(self.found) - 1))
        is_plain = base == "e" or (not self.has_commands and base not in ("sum", "prod"))
        return is_plain and bool(re.match("[A-SU-Za-z]_", self._coming(2)))

    def _braced(self, inner: list[Item], token: Token) -> list[Item]:
        r"""Braces are not printed. Only in \log{x} and \exp{x} do they say something."""
        scripted = sign_of(at(self.found, len(self.found) - 2)) == "_"
        function = name_of(at(self.found, len(self.found) - (3 if scripted else 1)))
        if function not in ("log", "exp") or not inner:
            return inner
        inside = nested(inner)
        if function == "log" and has(inside[1:], "+", "-"):
            raise Unreadable(
                token.at, r"braces are not printed, so \log{a + b} looks like log(a) + b"
            )
        return [Group("(", inside, ")")]

    def _characters(self, token: Token) -> list[Item]:
        coming = itertools.islice(reversed(self.stream.waiting), sizes.DIGITS + 2)
        alike = "[A-Za-z]" if token.text.isalpha() else "[-0-9.<=>!&|]"
        run = itertools.takewhile(lambda t: re.fullmatch(alike, t.text), coming)
        found = _RUN.match(token.text + "".join(t.text for t in run))
        text = found[0] if found else token.text
        if text == "log" and (base := re.match(r"og(2|10)(?![.\d])", self._coming(5))):
            text += base[1]
        for _ in text[len(token.text) :]:
            self.stream.take()
        if text in commands.IGNORED or text == "&&":
            return [Sign("gap")] if text == "&&" else []
        return [replace(item, end=0) for item in plain_items(text, token.at)]

    def _command(self, token: Token) -> list[Item]:
        text = token.text
        if text in commands.IGNORED:
            return []
        if text in commands.SIGNS:
            if text == "\\\\" and re.match(r"\[[-\d.]+[a-z]{2}", self._coming(9)):
                self.stream.optional(token)
            return [Sign(commands.SIGNS[text], text)]
        if text in (r"\Sigma", r"\Pi") and self.stream.sees("_"):
            return self._word("sum" if text == r"\Sigma" else "prod")
        if text in commands.NAMES:
            # The book uses both shapes of epsilon, for different things.
            return [Name(commands.NAMES[text], font="variant" if text == r"\varepsilon" else "")]
        if text in commands.WORDS:
            return self._word(spelled(text[1:]))
        if text in commands.SIZES:
            return self._sized(token)
        if text in commands.SWITCHES:
            rest, self.stream.waiting = self.stream.waiting[::-1], []
            switch = token._replace(text=commands.SWITCHES[text])
            return self._inner([switch, *_in_braces(rest, token)])
        if text in (r"\begin", r"\end"):
            return self._environment(token)
        if text == r"\not" and self.stream.takes("="):
            return [Sign("!=")]
        return self._construct(token)

    def _coming(self, count: int) -> str:
        return text_of(self.stream.waiting[: -count - 1 : -1])

    def _word(self, word: str) -> list[Item]:
        if word in ("min", "max") and self.found and name_of(self.found[-1]) == "arg":
            return [Name("arg" + word, start=self.found.pop().start, end=self.stream.end)]
        return [Name(word, font="upright")]

    def _construct(self, token: Token) -> list[Item]:
        """A command that takes arguments."""
        text = token.text
        if text in commands.FRACTIONS:
            return [Fraction(self._argument(token), self._argument(token))]
        if text in commands.BINOMIALS:
            pair = (*self._argument(token), Sign(","), *self._argument(token))
            return [Group("", (Name("binomial"), Group("(", pair, ")")), "")]
        if text == r"\sqrt":
            return self._root(token)
        if text in commands.FONTS:
            return _in_font(self._argument(token), commands.FONTS[text])
        if text in commands.ACCENTS:
            return _accented(self._argument(token), commands.ACCENTS[text], token)
        if text in commands.UPRIGHT | commands.TEXT:
            self.stream.takes("*")
            return self._upright(self.stream.argument(token), token)
        if text in commands.STACKED:
            return self._stacked(token)
        return self._decoration(token)

    def _decoration(self, token: Token) -> list[Item]:
        if token.text in commands.DROPPED:
            self.stream.takes("*")
            self.stream.optional(token)
            self.stream.argument(token)
            return []
        if token.text not in commands.DECORATIONS | commands.BRACES:
            unknown = f"{token.text} is not known here; if it is a macro, pass it in macros="
            raise Unreadable(token.at, commands.REFUSED.get(token.text, unknown))
        inner = self._inner(self.stream.argument(token))
        if token.text in commands.BRACES and (self.stream.takes("_") or self.stream.takes("^")):
            self._argument(token)  # a note, which like a reason is not checked
        return [Sign(",") if sign_of(item) == "row" else item for item in inner]

    def _root(self, token: Token) -> list[Item]:
        degree = self.stream.optional(token)
        inside = Group("(", self._argument(token), ")", start=token.at, end=self.stream.end)
        if not degree:
            return [Group("", (Name("sqrt"), inside), "")]
        exponent = Group("", (Fraction((Number("1"),), nested(self._inner(degree))),), "")
        return [Group("", (inside, Sign("^"), exponent), "")]

    def _stacked(self, token: Token) -> list[Item]:
        note = self.stream.argument(token)
        base = self._argument(token)
        if len(base) == 1 and isinstance(base[0], Sign):
            meaning = {"!": "=!", r"\text{def}": ":=", "def": ":="}.get(text_of(note).strip())
            return [Sign(meaning if meaning and base[0].text == "=" else base[0].text)]
        script = Sign("_" if token.text == r"\underset" else "^")
        return [*base, script, Group("", nested(self._inner(note)), "")]

    def _upright(self, tokens: list[Token], owner: Token) -> list[Item]:
        """A name such as KL, a linking word such as "for", or prose."""
        written = "".join(" " if t.text in commands.SPACES else t.text for t in tokens)
        words = " ".join(written.split())
        if (condition := _CONDITION.fullmatch(written)) and owner.text in commands.TEXT:
            formula = tokens[condition.end(2) : len(tokens) - len(condition[3])]
            return [Sign("where", condition[2]), *self._inner(formula)]
        first, dollar, _ = words.lower().partition("$")
        if linking := _LINKING_WORDS.get(word := first.strip(".,: ")):
            rest = itertools.dropwhile(lambda t: t.text != "$", tokens)
            return [Sign(linking, word), *self._inner(list(rest) if dollar else [])]
        is_text = owner.text in commands.TEXT
        name = words.replace("-", "") if is_text else re.sub(r"\\!|[ {}]", "", words)
        is_prose = is_text and (written[:1] == " " or words.lower() in COMMON)
        if re.fullmatch("[A-Za-z][A-Za-z0-9]*", name) and not is_prose:
            return [Name(spelled(name), font="upright")]
        if not is_text or not re.search("[A-Za-z]", words) or words[0] in "=<>+*/":
            return self._inner(tokens)
        return [Prose(words.replace("$", ""))]

    def _sized(self, token: Token) -> list[Item]:
        (bracket,) = self.stream.argument(token)[:1] or [token._replace(text=".")]
        sign = commands.SIGNS.get(bracket.text, bracket.text)
        side = token.text.removeprefix("\\").lower().removeprefix("bigg").removeprefix("big")
        if sign in ("|", "‖") and side in ("left", "right", "l", "r"):
            sign = "(" + sign if side[0] == "l" else sign + ")"
        if sign not in (*_BRACKETS, "."):
            raise Unreadable(token.at, f"{bracket.text} is not read as a bracket")
        return [] if sign == "." else [Sign(sign)]

    def _environment(self, token: Token) -> list[Item]:
        name = text_of(self.stream.argument(token)).rstrip("*")
        if name not in commands.ENVIRONMENTS:
            problem = commands.REFUSED.get(name, f"the environment {name} is not known")
            raise Unreadable(token.at, problem)
        if token.text == r"\begin" and name in ("alignat", "alignedat", "array"):
            self.stream.argument(token)
        return [Sign("row")]


def _in_braces(tokens: list[Token], owner: Token) -> list[Token]:
    last = tokens[-1] if tokens else owner
    return [owner._replace(text="{"), *tokens, last._replace(text="}")]


def _in_font(items: Items, font: str) -> list[Item]:
    if items == (Number("1"),) or (items, font) == ((Name("I"),), "blackboard"):
        return [Name("ind")]
    fonted = [replace(item, font=font) if isinstance(item, Name) else item for item in items]
    return [replace(fonted[0], end=0)] if len(fonted) == 1 else fonted


def _accented(items: Items, accent: str, token: Token) -> list[Item]:
    name = lone_name(items[:1])
    observed = len(items) == 3 and isinstance(items[2], Group) and _is_bracketed(items[2])
    if not name or (len(items) > 1 and not observed):
        raise Unreadable(token.at, f"a {accent} is read only over one symbol")
    return [replace(name, subscripts=((Name(accent),), *name.subscripts), end=0), *items[1:]]


def _is_bracketed(script: Group) -> bool:
    return len(script.items) == 1 and isinstance(script.items[0], Group)
