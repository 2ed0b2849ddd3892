"""The Python that answers a page, run here without a browser."""

import json
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from lossbook.site.live import replies
from lossproof import worker


def ask(kind, **arguments):
    return json.loads(replies.reply(json.dumps({"kind": kind, **arguments})))


def test_each_example_of_the_checkers_page_gets_the_verdict_that_its_name_promises():
    page = Path(replies.__file__).with_name("checker.html").read_text(encoding="utf-8")
    outcomes = {}
    for button in BeautifulSoup(page, "html.parser").select(".examples button"):
        given = {key[5:]: value for key, value in button.attrs.items() if key.startswith("data-")}
        reply = ask("check" if "text" in given else "analyze", **given)
        outcomes[button.get_text()] = reply["status"]
        assert "Undecided" not in reply["html"]
    assert outcomes.pop("A wrong sign") == outcomes.pop("A lost root") == "refuted"
    assert set(outcomes.values()) == {"proved", "analysed"}


@pytest.mark.parametrize(
    "reason",
    ["<img src=x onerror=alert(1)>", r"} \href{javascript:a}{b} {", "$$ [a](b) ![a](b) <a:b> $$"],
)
def test_a_reason_stays_text(reason):
    html = ask("check", text=f"x\n= x  # {reason}")["html"]
    assert {tag.name for tag in BeautifulSoup(html, "html.parser")()} == {"div", "p", "strong"}
    assert r"\href" not in html


def test_markdown_gives_no_markup_link_or_picture():
    html = replies.to_html("<b>a</b> [a](b) ![a](b) <http://a.b> $<i>$")
    assert {tag.name for tag in BeautifulSoup(html, "html.parser")()} == {"p", "span"}


@pytest.mark.parametrize(
    ("using", "message"),
    [
        ('[{"text": "1 = 2"}]', "An earlier result could not be proved"),
        ('[{"text": "1 = 1', "damaged"),
        ('[{"text": 1}]', "damaged"),
        ("[1]", "damaged"),
        ("7", "damaged"),
        ("[" * 100_000, "damaged"),
        (json.dumps([{"text": "1 = 1"}] * 101), "past the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_links_lemmas_are_not_taken_on_trust(using, message):
    reply = ask("check", text="1 = 2", using=using)
    assert reply["status"] == "unread" and message in reply["text"]


def test_a_slip_in_notation_is_shown_with_its_place_and_the_fields_name():
    assert ask("check", text="1/2c = x")["excerpt"].splitlines()[1].strip() == "^"
    assert ask("analyze", loss_if_1="c", loss_if_0="(")["text"].startswith("The loss if y = 0")


def test_without_subprocesses_a_listener_hears_of_each_line(monkeypatch):
    monkeypatch.setattr("sys.executable", "")
    monkeypatch.setattr(worker._State, "listener", None)
    worker.listen((heard := []).append)
    assert ask("check", text="x + x\n= 2x\n= 3x\n= 4x")["line"] == 3
    assert sorted(set(heard)) == [2, 3]


def test_a_question_names_its_line_and_leaves_its_answers_to_the_buttons():
    reply = ask("check", text="E[X*Y] = E[X]*E[Y]", where="X ~ any")
    assert reply["text"] == "Line 1: is Y random?" and reply["fixes"]
