"""Prepare the text that Jupyter Book reads for each page."""

import copy
from collections.abc import Collection
from html import escape

import nbformat
from nbformat import NotebookNode

from publish import project
from publish.notebooks import conventions
from publish.notebooks.exercises import exercises
from publish.notebooks.links import relink
from publish.notebooks.questions import question
from publish.site import tasks
from publish.site.markup import markdown
from publish.site.outputs import Renderer, has_explorer, has_live_figure, has_picture


def notebook_page(
    notebook: NotebookNode, page: str, published: Collection[str], renderer: Renderer
) -> str:
    """Wrap tagged cells in boxes, and swap each cell's outputs for finished HTML."""
    notebook = copy.deepcopy(notebook)
    notebook.metadata["language_info"] = {"name": "python", "pygments_lexer": "ipython3"}
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            # Sphinx resolves the links in its own Markdown, but not those in our HTML.
            is_ours = question(cell) or "your-turn" in conventions.tags(cell)
            address = (lambda target, _: f"../{target}.html") if is_ours else None
            cell.source = relink(cell.source, page, published, address)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if (
        code
        and page.startswith("labs/")
        and not code[0].metadata.get("nbgrader", {}).get("solution")
    ):
        _fold(code[0], "Show the set-up")  # Most of it serves the checks.
    for exercise in reversed(exercises(notebook)):
        three_cells = slice(exercise.position, exercise.position + 3)
        notebook.cells[three_cells] = [_html_cell(tasks.exercise_html(exercise))]
    for position, cell in enumerate(notebook.cells):
        if "editable" in conventions.tags(cell):
            notebook.cells[position] = _html_cell(tasks.editable_html(cell))
        elif kind := cell.cell_type == "markdown" and conventions.box_kind(cell):
            heading, body = conventions.split_heading(cell.source)
            if asked := question(cell):
                box = _html_cell(tasks.question_html(asked, cell)).source
            else:
                box = f'<div class="box {kind}">\n\n{body}\n\n</div>'
            cell.source = f"{heading}\n\n{box}"
        elif cell.metadata.get("nbgrader", {}).get("grade"):
            _fold(cell, "Show the check")
        elif cell.get("outputs"):
            html = {"text/html": renderer.html(cell)}
            cell.outputs = [nbformat.v4.new_output("display_data", html)]
    return nbformat.writes(notebook)


def _fold(cell: NotebookNode, prompt: str) -> None:
    cell.metadata.update(tags=["hide-input"], mystnb={"code_prompt_show": prompt})


def _html_cell(html: str) -> NotebookNode:
    # In Markdown, a blank line would end the HTML.
    return nbformat.v4.new_markdown_cell(html.replace("\n", "&#10;"), id=project.digest([html]))


def featured_live_figure(lectures: dict[str, NotebookNode], renderer: Renderer, intro: str) -> str:
    """The live figure tagged "featured", after its `intro`, if the book has one."""
    for page, notebook in lectures.items():
        for cell in notebook.cells:
            if has_live_figure(cell) and "featured" in conventions.tags(cell):
                return _featured(intro, cell, page, notebook, renderer)
    return ""


def _featured(
    intro: str, cell: NotebookNode, page: str, notebook: NotebookNode, renderer: Renderer
) -> str:
    source = f'<a href="{page}.html">{escape(conventions.title(notebook))}</a>'
    figure = _html_cell(renderer.html(cell, root="")).source
    return f'{intro}\n\n{figure}\n<p class="source">From lecture {source}</p>'


def featured_explorer(lectures: dict[str, NotebookNode], renderer: Renderer, intro: str) -> str:
    """The explorer tagged "featured", after its `intro`, or else the first in the book."""
    found = [(page, c) for page, nb in lectures.items() for c in nb.cells if has_explorer(c)]
    if not found:
        return ""
    page, cell = max(found, key=lambda pair: "featured" in conventions.tags(pair[1]))
    intro = intro if "featured" in conventions.tags(cell) else "Try it now: drag the slider."
    return _featured(intro, cell, page, lectures[page], renderer)


def course_map(
    parts: dict[str, list[str]], lectures: dict[str, NotebookNode], renderer: Renderer
) -> str:
    """A card for each lecture, with its question and the picture tagged "cover"."""
    sections = []
    for caption, pages in parts.items():
        if cards := [_card(page, lectures[page], renderer) for page in pages if page in lectures]:
            heading = f"### {caption}\n\n" if caption else ""
            sections.append(f'{heading}<ul class="cards">{"".join(cards)}</ul>')
    return "\n\n".join(sections)


def _card(page: str, notebook: NotebookNode, renderer: Renderer) -> str:
    pictures = [cell for cell in notebook.cells if has_picture(cell)]
    cover = max(pictures, key=lambda cell: "cover" in conventions.tags(cell), default=None)
    image = renderer.thumbnail(cover) if cover else ""
    return (
        f'<li><a href="{page}.html">{image}<strong>{escape(conventions.title(notebook))}</strong>'
        f"<span>{markdown.renderInline(conventions.opening_question(notebook))}</span></a></li>"
    )
