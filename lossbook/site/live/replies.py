"""The page's requests, answered by `lossproof`. This runs in the browser, without `lossbook`.

A reply has a `status`, and either `html` that was made here or `text` that the page shows as it is.
It may also have the `line` that is at fault, and `fixes`, each of which becomes a button.
"""

import json
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import lru_cache
from html import escape
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from lossproof import (
    Derivation,
    DerivationError,
    Fix,
    NotationError,
    analyze,
    check,
    derive,
    expand_macros,
)
from lossproof.tasks import Claim, Problem, Step, Task
from lossproof.worker import listen

Reply = dict[str, Any]

MACROS = Path("/course-macros.tex")  # in Pyodide's own file system
MOST_LEMMAS = 100
RECURSION_LIMIT = 3_000  # as in the desktop's worker
_FIELDS = {"loss_if_1": "The loss if y = 1", "loss_if_0": "The loss if y = 0"}


def to_html(markdown: str, macros: str = "") -> str:
    """Markdown as the site sets it, with no raw HTML, links or pictures: it may quote a reader."""

    def inline(_: object, tokens: list[Any], index: int, *context: object) -> str:
        return rf'<span class="math">\({tex(tokens[index].content)}\)</span>'

    def display(_: object, tokens: list[Any], index: int, *context: object) -> str:
        return rf'<div class="math">\[{tex(tokens[index].content)}\]</div>'

    def tex(formula: str) -> str:
        return escape(expand_macros(formula, macros) if macros else formula)

    parser = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
    parser.use(dollarmath_plugin, allow_labels=False)
    parser.add_render_rule("math_inline", inline)
    parser.add_render_rule("math_block", display)
    return str(parser.render(markdown))


def start(macros: str, on_line: Callable[[object], object]) -> None:
    """Get ready, while the reader is still typing."""
    sys.setrecursionlimit(RECURSION_LIMIT)
    MACROS.write_text(macros, encoding="utf-8")
    os.environ["LOSSPROOF_MACROS"] = str(MACROS)
    check("x = x")
    listen(on_line)


def reply(request: str) -> str:
    """From JSON to JSON."""
    arguments = json.loads(request)
    answer = _ANSWERS[arguments.pop("kind")]
    try:
        return json.dumps(answer(**arguments))
    except ValueError as error:
        text = _asked(error) if answer is _check else str(error)
        for name, label in _FIELDS.items():
            text = label + text.removeprefix(name) if text.startswith(name) else text
        failure: Reply = {"status": "unread", "text": text}
        if isinstance(error, NotationError):
            failure["excerpt"] = "\n".join(error.excerpt)
            failure |= _repairs(error.place and error.place.line, error.fixes)
        return json.dumps(failure)


def _asked(error: ValueError) -> str:
    """The page marks the column in the excerpt, and shows each fix as a button."""
    if not (isinstance(error, NotationError) and error.place):
        return str(error)
    place = f"Line {error.place.line}" if error.place.line else "In the assumptions"
    return f"{place}: {error.problem}"


def _repairs(line: int | None, fixes: Iterable[Fix]) -> Reply:
    return {"line": line, "fixes": [asdict(fix) for fix in fixes]}


def _check(text: str, where: str = "", macros: str = "", using: str = "") -> Reply:
    try:
        lemmas = _lemmas(using)
    except DerivationError as error:
        return {"status": "unread", "text": f"An earlier result could not be proved. {error}"}
    verdict = check(text, where, using=lemmas, macros=macros)
    return {"status": verdict.status, "html": to_html(verdict.markdown)} | _repairs(
        verdict.line, verdict.fixes
    )


@lru_cache(maxsize=256)
def _lemmas(using: str) -> tuple[Derivation, ...]:
    """They come from a link, so each is proved again before it is used."""
    if using.count('"text"') > MOST_LEMMAS:
        raise ValueError(f"the link is past the limit of {MOST_LEMMAS} earlier results")
    try:
        return tuple(
            derive(
                lemma["text"],
                lemma.get("where", ""),
                using=_lemmas(json.dumps(lemma.get("using", []))),
                macros=lemma.get("macros", ""),
            )
            for lemma in json.loads(using or "[]")
        )
    except (json.JSONDecodeError, KeyError, TypeError, RecursionError):
        raise ValueError("the link's earlier results are damaged; was it cut short?") from None


def _analyze(loss_if_1: str, loss_if_0: str, where: str = "") -> Reply:
    analysis = analyze(loss_if_1, loss_if_0, where)
    return {"status": "analysed", "html": to_html(analysis._repr_markdown_())}


def _mark(problem: dict[str, Any], answer: str) -> Reply:
    feedback = _task(problem).check(answer)
    status = {True: "correct", False: "wrong", None: "unread"}[feedback.correct]
    return {"status": status, "html": to_html(feedback.markdown)} | _repairs(
        feedback.line, feedback.fixes
    )


def _solve(problem: dict[str, Any]) -> Reply:
    macros = MACROS.read_text(encoding="utf-8") if MACROS.exists() else ""
    return {"status": "solved", "html": to_html(_task(problem).solution.markdown, macros)}


def _task(problem: dict[str, Any]) -> Task:
    fields: dict[str, Any] = problem | {"steps": tuple(Step(**step) for step in problem["steps"])}
    fields["claim"] = problem["claim"] and Claim(**problem["claim"])
    return Task(Problem(**fields))


_ANSWERS: dict[str, Callable[..., Reply]] = {
    "check": _check,
    "analyze": _analyze,
    "mark": _mark,
    "solve": _solve,
}
