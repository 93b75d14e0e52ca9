"""Hook the course into Jupyter Book's build."""

import json
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from publish import project
from publish.notebooks import conventions
from publish.notebooks.conventions import NotebookError
from publish.notebooks.execution import all_executed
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
from publish.site.outputs import Renderer, convert_pictures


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
        try:
            self._load_notebooks()
            self.wheel = ThreadPoolExecutor(1).submit(install_cell.wheel)  # Sphinx uses one core.
            # Start from an empty folder, so that a dropped lecture or lab leaves nothing behind.
            shutil.rmtree(self.site, ignore_errors=True)
            convert_pictures(self.notebooks.values())
            self.renderer = Renderer(self.site)
            self.runtime = runtime.install(self.site / "_static")
            self.glossary = glossary.Glossary(self.lectures)
            self.decks = {
                page: slides.of_lecture(notebook, page, self.title, self.published, self.renderer)
                for page, notebook in self.lectures.items()
            }
            self.routes = routes.routes(self.decks, self.title)
            self.sources = {page: self._source(page) for page in self.published}
        except (NotebookError, project.SettingsError) as error:
            sys.exit(str(error))  # Jupyter Book would bury any other error under two tracebacks.

    def _load_notebooks(self) -> None:
        paths = {page: project.ROOT / f"{page}.ipynb" for page in self.published}
        paths = {page: path for page, path in paths.items() if path.exists()}
        labs = {page: paths.pop(page) for page in list(paths) if page.startswith("labs/")}
        self.notebooks = {
            page: without_hidden_tests(notebook, paths[page].name)
            for page, notebook in zip(paths, all_executed(list(paths.values())))
        }
        self.lectures = {p: nb for p, nb in self.notebooks.items() if p.startswith("lectures/")}
        self.notebooks |= {
            page: starter(conventions.read(path), path.name) for page, path in labs.items()
        }

    def _source(self, page: str) -> str:
        if page in self.notebooks:
            notebook = self.glossary.with_anchors(page, self.notebooks[page])
            return pages.notebook_page(notebook, page, self.published, self.renderer)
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
    app.connect("builder-inited", course.prepare)
    app.connect("env-get-outdated", course.changed_pages)
    app.connect("source-read", course.supply_source)
    app.connect("html-page-context", course.add_buttons)
    app.connect("build-finished", course.finish)
