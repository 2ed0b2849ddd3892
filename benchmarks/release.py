"""This checkout beside an earlier commit, both working on that commit's chapters.

    python -m benchmarks.release COMMIT

It times the book's proofs, a cold build, a rebuild and the first verdict in the browser. Run it on
an idle machine; it needs git and Chromium.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

from benchmarks.build import EDITED, LOSSBOOK, edit, measure
from benchmarks.live import CHECKER, SUBMIT, CountingHandler, serving, timed

ROOT = Path(__file__).resolve().parents[1]
ROUNDS = 5
# Proves the cells that are one call of `derive` on plain text, and prints the seconds.
PROVE = """
import json, pathlib, re, time
from lossproof import derive
derive("x = x")
cells = [
    "".join(cell["source"])
    for path in sorted(pathlib.Path("chapters").glob("[0-9]*.ipynb"))
    for cell in json.loads(path.read_bytes())["cells"]
]
calls = [source for source in cells if re.match(r'derive\\(\\s*r?"', source)]
start = time.perf_counter()
for source in calls:
    try:
        exec(source)
    except NameError:  # It needs a lemma or a text from another cell.
        pass
print(time.perf_counter() - start)
"""


def proofs(tools: Path, course: Path) -> float:
    os.environ["PYTHONPATH"] = str(tools)
    return float(measure(["-c", PROVE], course).output)


def builds(tools: Path, course: Path) -> dict[str, float]:
    os.environ["PYTHONPATH"] = str(tools)
    cold = measure(LOSSBOOK, course)
    edit(course / "chapters" / f"{EDITED}.ipynb", nbformat.v4.new_markdown_cell("One sentence."))
    return {
        "a cold build, s": cold.seconds,
        "its peak memory, MB": cold.megabytes,
        "a rebuild after an edit to the prose, s": measure(LOSSBOOK, course).seconds,
    }


def first_verdicts(before: Path, now: Path) -> list[float]:
    """The median seconds for each site. They take turns, so that a busy moment slows both."""
    CountingHandler.sent = []
    typed = ["#checker-text", "diff(-log(1 - c), c)\n= -1/(1 - c)"]
    with sync_playwright() as playwright, serving(before) as old, serving(now) as new:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        rounds = [
            [timed(browser, site + CHECKER, SUBMIT, typed)[0] for site in (old, new)]
            for _ in range(ROUNDS)
        ]
    return [statistics.median(seconds) for seconds in zip(*rounds, strict=True)]


def main(commit: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        release, archive = Path(scratch, "release"), Path(scratch, "release.tar")
        subprocess.run(["git", "archive", "--output", archive, commit], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, release)
        columns, sites = [], []
        for name, tools in (("before", release), ("now", ROOT)):
            course = Path(scratch, name)
            shutil.copytree(release / "chapters", course / "chapters")
            for settings in ("_config.yml", "_toc.yml"):
                shutil.copy(release / settings, course)
            columns.append(builds(tools, course))
            sites.append(course / "_build" / "html")
        turns = [[proofs(tools, course) for tools in (release, ROOT)] for _ in range(ROUNDS)]
        for column, times in zip(columns, zip(*turns, strict=True), strict=True):
            column["the book's proofs, s"] = statistics.median(times)
        for column, seconds in zip(columns, first_verdicts(*sites), strict=True):
            column["the first verdict in the browser, s"] = seconds
    before, now = columns
    print(f"| | {commit} | now | ratio |\n|---|--:|--:|--:|")
    for row in before:
        print(f"| {row} | {before[row]:,.1f} | {now[row]:,.1f} | {now[row] / before[row]:.2f} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
