"""What each phrase does: it links formulas, gives a reason or a unit, or is asked about."""

from __future__ import annotations

import re
from dataclasses import replace

from lossproof.syntax.errors import NotationError
from lossproof.syntax.formulas import LINKS, STATES, WORDED_SIGNS, Rows, trimmed
from lossproof.syntax.names import CONCLUDING, GREEK, LINKING_WORDS
from lossproof.syntax.source import Source
from lossproof.syntax.surface import (
    RELATIONS,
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
    lone_name,
    name_of,
    sign_of,
    split,
    walk,
    word_of,
)
from lossproof.syntax.tree import ARROWS
from lossproof.syntax.unchecked import Unchecked
from lossproof.syntax.vocabulary import (
    CHANGES_A_VALUE,
    ENDS_A_PROOF,
    GIVES_A_REASON,
    LEADS_TO_A_FORMULA,
    MAY_ASSUME,
    SETS_IT_TO_ZERO,
    announces_a_step,
    is_neutral,
    makes_a_claim,
    refers_back,
)

_UNITS = ("bit", "bits", "nat", "nats")
_NAMES_A_UNIT = re.compile(rf"(?i)\b({'|'.join(_UNITS)})\b")
_CONCLUDES = re.compile(rf"(?i)\b({'|'.join(map(re.escape, CONCLUDING))}|gives|yields|implies)\b")
_HOLDS = re.compile(r"(?i)\b(holds?|valid|true|defined)$")
_SUBSTITUTES = re.compile(r"(?i)(taking|putting|substituting|plugging in)$")
_BEFORE_A_CONDITION = {"only": "only if", "exactly": "iff", "precisely": "iff", "just": "iff"}
_TAKES_AN_OPERAND = re.compile(r"\b(by|(gradient|log\w*|variance|mean|square|expectation) of)$")
_ANSWER = re.compile(r"[A-Za-z, ]*[Aa]nswer *(is\b|:) *")
_GOES_ON = re.compile(r"[\s$&\\]*=")


class Remarks:
    """Takes the phrases out of each row in turn."""

    def __init__(self, rows: Rows, source: Source):
        self.rows, self.source, self.unchecked = rows, source, Unchecked(source)
        self.has_formula = False  # in the rows so far
        self.letters: set[str] = set()  # in the last of them

    def removed(self, row: Items) -> Items:
        kept, rest = list[Item](), row
        while rest:
            item, rest = rest[0], rest[1:]
            is_note = sign_of(at(rest, 0)) in ("+", "-", "*", "/", ":")
            if sign_of(item) == "|" and is_note and not has(rest, *LINKS, "|"):  # such as | *c
                note = self.source.typed(rest[0].start, rest[-1].end)
                self.source.reasons.append((item.start, note))
                break
            if word_of(item) in ("and", "or") and sign_of(at(rest, 0)) in ARROWS:
                continue  # "and so", "or equivalently"
            if phrase := _as_phrase(item, at(kept, len(kept) - 1), rest):
                rest = self._read(phrase, tuple(kept), rest)
            else:
                kept.append(item)
        if has(kept, *STATES):
            self.has_formula, names = True, {name_of(item) for item in walk(kept)}
            self.letters = {name for name in names - {"e"} if len(name) == 1 or name in GREEK}
        return tuple(kept)

    def _read(self, phrase: Prose, before: Items, rest: Items) -> Items:
        """Note what the phrase does, and return the items with which the row goes on."""
        words, following = _words(phrase), trimmed(rest)
        first = sign_of(at(following, 0))
        follows = any(sign_of(item) not in WORDED_SIGNS for item in trimmed(before))
        if _NAMES_A_UNIT.search(words):
            self.rows.units.append(phrase)
            if follows and not all(map(_is_phrase, following)):
                raise self._goes_on(phrase, following)
        sets_to_zero = SETS_IT_TO_ZERO.fullmatch(words) and (follows or self.has_formula)
        if sets_to_zero and not self._follows_zero(phrase):
            start, end = phrase.start, phrase.end
            zero = Sign("=", start=start, end=end), Number("0", start=start, end=end)
            arrow = () if first in ARROWS or not following else (_linking("gives", phrase),)
            self.source.conventions.append(f'"{words}" is read as = 0.')
            return (*zero, *arrow, *following)
        if first == "where" and not (_HOLDS.search(words) and not has(following, "=")):
            if follows and words in _BEFORE_A_CONDITION:
                return (_linking(_BEFORE_A_CONDITION[words], following[0]), *following[1:])
            if follows or not _is_case(following):
                return self._read_condition(phrase, following, follows)
        if first == "<=>" and follows and "equal" in words:  # with equality iff p = 1
            self.unchecked.add_claim(phrase.start, following[-1].end)
            return ()
        if follows and (_is_linked(rest) or not following):
            self._read_closing(phrase, before[-1])
            return rest
        if GIVES_A_REASON.fullmatch(words.rpartition(" ")[2]) and has(following, *STATES):
            cut = find(following, *ARROWS) if follows else find(following, ",", *ARROWS)
            if follows or (cut and sign_of(following[cut]) == ","):  # "Since A, B" or "B since A"
                self.unchecked.add_claim(phrase.start, following[:cut][-1].end, _link(words))
                if not follows:
                    self._offer_premise(phrase, following[: (cut or 0) + 1])
                return following[cut:] if cut else ()
        return self._read_opening(phrase, rest, follows)

    def _read_opening(self, phrase: Prose, rest: Items, follows: bool) -> Items:
        """The phrase stands alone, or leads to a formula. It may also follow one."""
        words, following, end = _words(phrase), trimmed(rest), phrase.end
        first = sign_of(at(following, 0))
        leads = _is_linked(rest) or not following or phrase.text.endswith(".")
        leads |= bool(LEADS_TO_A_FORMULA.search(phrase.text))
        acts_on_it = not leads and _TAKES_AN_OPERAND.search(words)
        if acts_on_it or (follows and not (leads and has(following, *STATES))):
            raise self._goes_on(phrase, following)
        link = "" if first in (*LINKS, "given") or not following else _link(words, follows)
        gives_value = _SUBSTITUTES.search(words) and sign_of(at(following, 1)) == "="
        if gives_value and _is_case(following) and not follows:
            link = "if"
        if first == "-" and words.endswith("rule"):  # The minus may be a dash.
            leads, end = False, following[0].end
        elif not leads and isinstance(following[0], Number) and sign_of(at(following, 1)) == "=":
            joined = end, following[0].start, "_"  # as in "Loss 1 = …"
            self.unchecked.offer("It is one name", phrase.start, joined)
        if not leads or makes_a_claim(words) or (not following and self._comments(phrase)):
            self.unchecked.add_claim(phrase.start, end, link)
            if self.has_formula and not following:
                self._offer_answer(phrase)
        else:
            self._note(phrase, is_alone=not following)
        if not follows:
            self.source.leads.append((self.source.line(phrase.start) + (not following), words))
        if words.lower().startswith("differentiat") and first == "=>" and not follows:
            return following[1:]  # A derivative does not follow as an equation does.
        return (_linking(link, phrase), *following) if link else rest

    def _comments(self, phrase: Prose) -> bool:
        """Whether a line of words may say something about the formulas above it."""
        source = self.source
        if not self.has_formula or _GOES_ON.match(source.formulas, phrase.end):
            return False
        if source.line(phrase.start) == len(source.lines):
            return not ENDS_A_PROOF.search(phrase.text)
        return not announces_a_step(phrase.text)

    def _read_closing(self, phrase: Prose, before: Item) -> None:
        """Words right after a value may change it, as "squared" and "million" do."""
        words = _words(phrase)
        is_unit = _NAMES_A_UNIT.search(words)
        is_set_apart = sign_of(before) == "gap" or phrase.text[0] in "(["
        is_set_apart &= not (is_unit and words[0].isdigit())
        is_reason = is_unit or is_neutral(words) or GIVES_A_REASON.match(words) or _link(words)
        claims = makes_a_claim(words, is_set_apart) or refers_back(words)
        if claims or not (is_set_apart or sign_of(before) or is_reason):
            self.unchecked.add_claim(phrase.start, phrase.end)
        elif is_set_apart and is_neutral(words):
            self.source.reasons.append((phrase.start, words))
        else:
            self._note(phrase, is_alone=False)

    def _read_condition(self, phrase: Prose, condition: Items, follows: bool) -> Items:
        """In "with equality when x = 1" and "It vanishes at x = 3", nothing is assumed."""
        word, *equation = condition
        has_derivative = re.search(r"'|diff|d *\w? */ *d|frac\{d", self.source.formulas)
        names = "zero|vanish|minim|maxim" if has_derivative else "zero|vanish"
        if has(condition, "=") and re.search(names, phrase.text.lower()):
            edit = phrase.start, word.end, " => " if self._follows_zero(phrase) else " = 0 => "
            self.unchecked.offer("Check only that the formula is 0 there", phrase.start, edit)
        elif not (follows or lone_name(split(condition[1:], *RELATIONS)[0])):
            given = replace(phrase, text=f"{phrase.text} when", end=word.end)
            return self._read_opening(given, tuple(equation), follows)
        self.unchecked.add_claim(phrase.start, condition[-1].end)
        return ()

    def _follows_zero(self, phrase: Prose) -> bool:
        return "".join(self.source.formulas[: phrase.start].split()).rstrip("$.,").endswith("=0")

    def _offer_answer(self, phrase: Prose) -> None:
        """In "The answer is 0.3", the number may be an unknown, or the end of a calculation."""
        if answer := _ANSWER.match(self.source.formulas, phrase.start, phrase.end):
            for start in [*(f"=> {letter} = " for letter in sorted(self.letters)[:3]), "= "]:
                edit = phrase.start, answer.end(), start
                self.unchecked.offer(f"It means {start.removeprefix('=> ')}…", phrase.start, edit)

    def _offer_premise(self, since: Prose, premise: Items) -> None:
        """An equation after "since" is likely a law, and an inequality an assumption."""
        span, comma = (since.start, since.end), premise[-1]
        if has(premise, "="):
            self.unchecked.offer(
                "Check it too", since.start, (*span, ""), (comma.start, comma.end, " so ")
            )
        self.unchecked.offer("Take it as given", since.start, (*span, " if "))

    def _note(self, phrase: Prose, is_alone: bool) -> None:
        """Words that say more than how a step was made may be what makes the step right."""
        source, words, line = self.source, _words(phrase), self.source.line(phrase.start)
        if not is_alone or source.formulas[phrase.start] == "\\":
            source.reasons.append((phrase.start, words))
        # In "Taking logs," and then "= …", the words do something to the value.
        acts = CHANGES_A_VALUE.search(words) and _GOES_ON.match(source.formulas, phrase.end)
        if words in _UNITS:
            return
        if is_neutral(words) and not acts:
            source.conventions.append("The words around the formulas are read as remarks.")
            return
        is_lasting = MAY_ASSUME.search(words) or (is_alone and not announces_a_step(phrase.text))
        self.unchecked.add_remark(phrase.start, words, None if is_lasting else line + is_alone)

    def _goes_on(self, phrase: Prose, following: Items) -> NotationError:
        problem = f'a formula goes on after "{_words(phrase)}"; give it a line of its own'
        is_remark = not (has(following, *STATES) or phrase in self.rows.units)
        fixes = [self.unchecked.as_reasons([(phrase.start, following[-1].end, "")])] * is_remark
        if _words(phrase).endswith("is") and has(following, *STATES):  # The loss at c = 1/2 is …
            fixes = [self.source.edited("It follows: =>", [(phrase.start, phrase.end, "=>")])]
        return self.source.error(following[0].start, problem, *fixes)


def _words(phrase: Prose) -> str:
    return phrase.text.strip(" ,:.()[]")


def _linking(word: str, place: Item) -> Sign:
    return Sign(LINKING_WORDS[word], word, start=place.start, end=place.end)


def _is_linked(rest: Items) -> bool:
    return sign_of(at(trimmed(rest), 0)) in (*LINKS, *WORDED_SIGNS) or sign_of(at(rest, 0)) == "let"


def _is_case(items: Items) -> bool:
    """Whether a claim follows the condition, as in "y = 1, the loss is …"."""
    return has(items, ",", ":", "=>") or any(map(_is_phrase, items))


def _link(words: str, follows_formula: bool = False) -> str:
    """The linking word that a phrase amounts to."""
    if re.fullmatch(r"(?i)(now )?((suppose|assume)\b[^,]*|given that)|.* when", words):
        return "given"
    if (
        follows_formula
        and re.match(r"and\b(?!.*(ing|we ))", words)
        and not _CONCLUDES.search(words)
    ):
        return "and"
    return "so" if follows_formula or _CONCLUDES.search(words) else ""


def _as_phrase(item: Item, before: Item | None, rest: Items) -> Prose | None:
    """A unit is a phrase too, and so are upright words that stand apart at the end of a row."""
    if isinstance(item, Prose):
        return item
    inside = item.items if isinstance(item, Group) and item.opening == "(" else (item,)
    is_unit = name_of(lone_name(inside)) in _UNITS and before and sign_of(before) in ("", "gap")
    is_note = sign_of(before) == "gap" and not trimmed(rest) and all(map(_is_note, inside))
    if isinstance(item, Number) or not (is_unit or is_note):
        return None
    words = (part.digits if isinstance(part, Number) else name_of(part) for part in inside)
    return Prose(" ".join(words), start=item.start, end=item.end)


def _is_phrase(item: Item) -> bool:
    return isinstance(item, Prose)


def _is_note(item: Item) -> bool:
    return isinstance(item, Number) or (isinstance(item, Name) and item.font == "upright")
