"""Hook the course into Jupyter Book's build."""

import json
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from sphinx.application import Sphinx

from publish import project
from publish.notebooks import conventions
from publish.notebooks.conventions import NotebookError
from publish.notebooks.execution import each_executed
from publish.notebooks.links import page_addresses, relink
from publish.notebooks.starters import starter, without_hidden_tests
from publish.site import (
    appendices,
    downloads,
    formulas,
    glossary,
    install_cell,
    markup,
    pages,
    repository,
    routes,
    runtime,
    scripts,
    search,
    slides,
)
from publish.site.outputs import Renderer


class Course:
    """Everything that one build knows about the book."""

    def prepare(self, app: Sphinx) -> None:
        """Run the notebooks, and work out the source of every page."""
        if app.builder.name not in ("html", "linkcheck"):
            sys.exit("The course builds only as a site. For one printable book, run `make pdf`.")
        app.builder.search = False  # type: ignore[attr-defined]  # Pagefind does that job.
        self.site, self.title = Path(app.outdir), app.config.html_title
        self.repository = repository.find()
        self.parts = project.parts(Path(app.srcdir, app.config.external_toc_path))
        self.published = ["index", *(page for part in self.parts.values() for page in part)]
        self.renderer = Renderer()
        self.notebooks: dict[str, NotebookNode] = {}
        self.decks: dict[str, list[slides.Slide]] = {}
        self.sources: dict[str, str] = {}
        try:
            self._prepare_notebooks()
            self.wheel = ThreadPoolExecutor(1).submit(install_cell.wheel)
            # Start from an empty folder, so that a dropped lecture or lab leaves nothing behind.
            shutil.rmtree(self.site, ignore_errors=True)
            self.runtime = runtime.install(self.site / "_static")
            self.routes = routes.routes(self.decks, self.title)
            texts = [page for page in self.published if page not in self.notebooks]
            self.sources |= {page: self._source(page) for page in texts}
        except (NotebookError, project.SettingsError) as error:
            sys.exit(str(error))  # Jupyter Book would bury any other error under two tracebacks.

    def _prepare_notebooks(self) -> None:
        """While an edited lecture runs, the other pages are prepared on another core."""
        listed = {project.ROOT / f"{page}.ipynb": page for page in self.published}
        listed = {path: page for path, page in listed.items() if path.exists()}
        labs = [path for path, page in listed.items() if page.startswith("labs/")]
        lectures = {page: path for path, page in listed.items() if page.startswith("lectures/")}
        self.glossary = glossary.Glossary({p: conventions.read(lectures[p]) for p in lectures})
        for path in labs:
            self._add(listed[path], starter(conventions.read(path), path.name))
        for path, notebook in each_executed(path for path in listed if path not in labs):
            self._add(listed[path], without_hidden_tests(notebook, path.name))
        # They finish in any order.
        self.notebooks = {page: self.notebooks[page] for page in listed.values()}
        self.lectures = {page: self.notebooks[page] for page in lectures}

    def _add(self, page: str, notebook: NotebookNode) -> None:
        self.notebooks[page] = notebook
        anchored = self.glossary.with_anchors(page, notebook)
        self.sources[page] = pages.notebook_page(anchored, page, self.published, self.renderer)
        if page.startswith("lectures/"):
            deck = slides.of_lecture(notebook, page, self.title, self.published, self.renderer)
            self.decks[page] = deck

    def _source(self, page: str) -> str:
        text = routes.with_links(self._text(page), page, self.routes)
        if page == glossary.PAGE:
            text = self.glossary.with_exact_links(text)
        if page == "index":
            features = {
                "explorer": pages.featured_explorer,
                "live figure": pages.featured_live_figure,
            }
            for marker in re.finditer(r"<!-- (explorer|live figure): (.*?) -->", text):
                figure = features[marker[1]](self.lectures, self.renderer, marker[2])
                text = text.replace(marker[0], figure)
            cards = pages.course_map(self.parts, self.lectures, self.renderer)
            text = text.replace("<!-- course map -->", cards)
        return text

    def _text(self, page: str) -> str:
        path = project.ROOT / f"{page}.md"
        if not path.exists():
            raise NotebookError(f"_toc.yml lists {page}, but there is no such page or notebook.")
        text = relink(path.read_text(encoding="utf-8"), page, self.published)
        for marker, write in {
            "<!-- helper reference -->": appendices.helper_reference,
            "<!-- knn.py -->": appendices.knn_source,
            "<!-- further reading -->": lambda: appendices.further_reading(self.lectures),
            "<!-- data credits -->": appendices.data_credits,
        }.items():
            text = text.replace(marker, write()) if marker in text else text
        # Escaped, the title's punctuation cannot be read as Markdown or HTML.
        return text.replace("{{ title }}", re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", self.title))

    def changed_pages(self, app: Sphinx, env: Any, *_: Any) -> list[str]:
        """A page can change while its file does not: its outputs or its links may."""
        before = getattr(env, "course_digests", {})
        env.course_digests = {page: project.digest([text]) for page, text in self.sources.items()}
        return [page for page, now in env.course_digests.items() if before.get(page) != now]

    def supply_source(self, app: Sphinx, page: str, source: list[str]) -> None:
        source[0] = self.sources.get(page, "")

    def add_buttons(self, app: Sphinx, page: str, template: str, context: dict, tree: Any) -> None:
        name = page.rpartition("/")[2]
        context["course"] = {
            "notebook": f"{name}.ipynb" if page in self.notebooks else None,
            "colab": self.repository.colab(page) if self.repository else None,
            "repository": self.repository.url if self.repository else None,
            "slides": f"../slides/{name}.html" if page in self.lectures else None,
            "is_lab": page.startswith("labs/"),
            "bundle": downloads.BUNDLE,
            "scripts": scripts.needed_by(context.get("body", "")),
            "author": app.config.author,
        }
        if page in self.notebooks and not self.repository:
            # Only the browser knows where such a site is, so it completes a download's links.
            text = "\n".join(cell.source for cell in self.notebooks[page].cells)
            context["course"]["links"] = json.dumps(page_addresses(text))

    def finish(self, app: Sphinx, error: Exception | None) -> None:
        if error:
            return
        self.renderer.write(self.site)
        shutil.copy(formulas.font(), self.site / "_static" / "math.woff2")
        scripts.write(self.site / "_static", self.lectures, self.runtime)
        (self.site / ".nojekyll").touch()  # GitHub Pages would hide folders that start with _.
        texts = {page: self._text(page) for page in self.published if page not in self.notebooks}
        downloads.write(self.site, self.notebooks, texts, self.repository, self.wheel.result())
        slides.write(self.site, self.decks | self.routes)
        search.write(self.site, self.published, self.glossary)


def connect(app: Sphinx) -> None:
    course = Course()
    # Jupyter Book always sets this, for an extension that we leave out.
    app.add_config_value("comments_config", {}, "")
    app.add_html_theme("course", str(Path(__file__).parent / "theme"))
    app.add_html_math_renderer("mathml", (formulas.visit, None), (formulas.visit, None))
    app.set_translator("html", markup.Translator)
    app.connect("doctree-resolved", markup.join_formulas_to_punctuation)
    app.connect("doctree-resolved", markup.keep_short_names_whole)
    app.connect("doctree-resolved", markup.set_apart_task_allowances)
    app.connect("builder-inited", course.prepare)
    app.connect("env-get-outdated", course.changed_pages)
    app.connect("source-read", course.supply_source)
    app.connect("html-page-context", course.add_buttons)
    app.connect("build-finished", course.finish)
