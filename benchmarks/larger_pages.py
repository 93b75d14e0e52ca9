"""Time exercises, live figures and search on a copy of the site, at ten times the usual size."""

import re
import shutil
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import nbformat

from benchmarks.at_scale import seconds
from benchmarks.in_the_page import SITE, browsing, exercise_waits, figure_waits
from publish import project
from publish.notebooks import conventions
from publish.notebooks.execution import each_executed
from publish.site import search
from publish.site.glossary import Glossary
from publish.site.outputs import Renderer

HOST = "lectures/03_voting.html"
FIGURE = """\
import numpy as np
import knnlab as kl

X, y = kl.datasets.mixture({size})

def nearest_labels(spots, X, y):
    return y[((spots[:, :1] - X[:, 0]) ** 2 + (spots[:, 1:] - X[:, 1]) ** 2).argmin(axis=1)]

def draw_neighbors(query):
    nearest = np.linalg.norm(X - query, axis=1).argsort()[:15]
    return [kl.marks.points(X, y), kl.marks.rings(X[nearest])]

def draw_regions(examples):
    return kl.marks.regions(lambda spots: nearest_labels(spots, *examples), (-4, 4, -4, 4))

kl.live({function}, (-4, 4, -4, 4), classes=["A", "B"], {control})
"""
FIGURES = {
    "draw_neighbors": ("query=kl.controls.query([0, 0])", (200, 2000)),
    "draw_regions": ("examples=kl.controls.examples(X, y)", (6, 60)),
}
QUERIES = ("neighbor", "cross validation", "kernel trick", "the", "normalisation", "gamma")
FIND = """async words => {
    const input = document.querySelector("form.search input"), start = performance.now();
    input.value = words;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    const status = document.querySelector("#search-status");
    while (!status.textContent.includes(`“${words}”`)) await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""


def exercises(page: Any) -> None:
    for copies, lines in [(1, 20), (10, 200)]:
        page.goto(HOST)
        waits = exercise_waits(page, copies, f"for line in range({lines}): print(line)")
        print(
            f"exercise, {copies} × its code, printing {lines} lines (first s | later ms): {waits}"
        )


def live_figures(page: Any, site: Path) -> None:
    host = (site / HOST).read_text(encoding="utf-8")
    for function, (control, sizes) in FIGURES.items():
        for size in sizes:
            source = FIGURE.format(size=size, function=function, control=control)
            cell = nbformat.v4.new_code_cell(source, metadata={"alt": "A timed figure."})
            nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path := site / "figure.ipynb")
            before, after = re.split(r'(?s)<figure class="live".*?</figure>', host, maxsplit=1)
            # Playwright holds this thread's event loop, and a notebook needs one of its own.
            cell, renderer = dict(each_executed([path]))[path].cells[0], Renderer()
            figure = renderer.html(cell)
            renderer.write(site)
            (site / f"lectures/{size}.html").write_text(before + figure + after, encoding="utf-8")
            page.goto(f"lectures/{size}.html")
            print(f"{function}, {size:,} points (frames a second | ms): {figure_waits(page)}")


def searches(page: Any, site: Path) -> None:
    pages = [name for part in project.parts().values() for name in part]
    lectures = [name for name in pages if name.startswith("lectures/")]
    terms = Glossary({name: conventions.read(project.ROOT / f"{name}.ipynb") for name in lectures})
    for copies in (1, 10):
        listed = [f"{name}{'_' * copy}" for name in pages for copy in range(copies)]
        for name in set(listed) - set(pages):
            shutil.copy(site / f"{name.rstrip('_')}.html", site / f"{name}.html")
        search.write(site, listed, terms)  # Once untimed, as an earlier build would have.
        indexing = seconds(search.write, site, listed, terms)
        page.goto("search.html")
        first, *later = (page.evaluate(FIND, words) for words in QUERIES)
        waits = f"first {first:.0f} ms, later {median(later):.0f} ms ({max(later):.0f})"
        print(f"search, {len(listed)} pages: index {indexing:.1f} s, {waits}")


def larger_pages() -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(SITE, site := Path(folder, "site"))
        with browsing(site) as page:
            exercises(page)
            live_figures(page, site)
            searches(page, site)
