"""The subprocess that bounds the work, and verdicts that do not depend on circumstances."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from lossproof import check, worker
from lossproof.deciding import decide
from lossproof.syntax.reading import read
from tests.lossproof.samples import corpus


def python(script, tmp_path, **environment):
    path = tmp_path / "script.py"
    path.write_text(script, encoding="utf-8")
    environment = {**os.environ, "PYTHONIOENCODING": "utf-8", **environment}
    done = subprocess.run(
        [sys.executable, path], capture_output=True, encoding="utf-8", env=environment, check=True
    )
    assert not done.stderr
    return done.stdout


def test_one_worker_serves_every_call():
    assert worker.run(os.getpid) == worker.run(os.getpid) != os.getpid()


def test_an_exception_comes_back_and_the_worker_lives_on():
    before = worker.run(os.getpid)
    with pytest.raises(ZeroDivisionError):
        worker.run(divmod, 1, 0)
    assert worker.run(os.getpid) == before


def test_waiting_is_not_counted_as_work():
    assert worker.run(time.sleep, 1, seconds=0.2) is None


def stuck_at_line_3(problem):
    worker.report(3)
    while True:
        pass


def test_a_step_that_takes_too_long_is_undecided_at_its_line(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("lossproof.deciding._judge", stuck_at_line_3)
        verdict = decide(read("1\n= 1\n= 1"), seconds=0.2)
    assert (verdict.status, verdict.line) == ("undecided", 3)
    assert "took too long" in verdict.message
    assert check("x + x = 2x")


def test_one_endless_operation_on_big_integers_is_ended(monkeypatch):
    monkeypatch.setattr(worker, "_LEAST_PATIENCE", 1.0)
    before = worker.run(os.getpid)
    with pytest.raises(worker.Overrun):
        worker.run(pow, 7, 10**8, seconds=0.1)
    assert worker.run(os.getpid) != before


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(4) as pool:
        verdicts = pool.map(check, [f"2*{k} = {k + 3}" for k in range(8)])
    assert [bool(verdict) for verdict in verdicts] == [k == 3 for k in range(8)]


def test_without_subprocesses_the_work_is_done_in_place(monkeypatch):
    monkeypatch.setattr(sys, "executable", "")
    assert worker.run(os.getpid) == os.getpid()
    assert check("e^x > 0")


def test_a_script_needs_no_main_guard(tmp_path):
    script = "from lossproof import check\nprint('once', check('x + x = 2x').status)"
    assert python(script, tmp_path) == "once proved\n"


def test_verdicts_depend_neither_on_hash_order_nor_on_what_came_before(tmp_path):
    steps = corpus("true")[::9] + corpus("false")[:170:7]
    script = "from lossproof import check\nprint(sorted((s, repr(check(*s))) for s in {}))"
    forward = python(script.format(steps), tmp_path, PYTHONHASHSEED="1")
    assert forward == python(script.format(steps[::-1]), tmp_path, PYTHONHASHSEED="2")
    assert "Proved" in forward
    assert "Refuted" in forward
