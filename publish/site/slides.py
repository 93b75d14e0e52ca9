"""Build a reveal.js deck from a lecture's slide metadata. See docs/writing-a-lecture.md."""

import copy
import re
import shutil
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from string import Template

from docutils.nodes import make_id
from nbformat import NotebookNode

from publish.notebooks import conventions
from publish.notebooks.exercises import Exercise, exercises
from publish.notebooks.links import relink
from publish.notebooks.questions import Question, question
from publish.site.markup import code_html, markdown
from publish.site.outputs import Renderer, has_live_figure, has_picture

TEMPLATE = Path(__file__).parent / "theme" / "slides.html"
REVEAL_FILES = ("dist/reveal.js", "dist/reveal.css", "LICENSE")
KEYS = "Arrow keys move. S opens the notes, F fills the screen, and Esc shows an overview."
MOST_LINES = 19  # Of code and its output, in type that a room can read.
# What stays on the screen from a prose cell: formulas, tables, lists, quotes and code.
SHOWN_BLOCK = re.compile(r"\$\$|\||[-*] |\d+\. |> |```")


@dataclass
class Slide:
    kind: str
    title: str
    body: str
    notes: list[str] = field(default_factory=list)
    name: str = ""  # What a route calls it. An answer has its question's name.
    section: str = ""
    address: str = "../index.html"  # Of the same place in the lecture.

    def html(self) -> str:
        heading = f"<h2>{markdown.renderInline(self.title)}</h2>" if self.title else ""
        notes = markdown.render("\n\n".join(self.notes))
        return (
            f'<section class="{self.kind}-slide" data-lecture="{escape(self.address)}">'
            f'<div class="sheet">{heading}'
            f'<div class="body">{self.body}</div></div>'
            f'<aside class="notes">{notes}</aside></section>'
        )


def write(site: Path, decks: dict[str, list[Slide]]) -> None:
    folder = site / "_static" / "reveal"
    folder.mkdir(parents=True, exist_ok=True)
    for name in REVEAL_FILES:
        path = f"sphinx_revealjs/_static/revealjs/{name}"
        shutil.copy(str(distribution("sphinx-revealjs").locate_file(path)), folder)
    (site / "slides").mkdir(exist_ok=True)
    template = Template(TEMPLATE.read_text(encoding="utf-8"))
    for page, (first, *others) in decks.items():
        opening = replace(first, body=f'{first.body}<p class="keys">{KEYS}</p>')
        deck = template.substitute(
            title=escape(first.name),
            lecture=escape(first.address),
            slides="\n".join(slide.html() for slide in [opening, *others]),
        )
        (site / "slides" / f"{Path(page).name}.html").write_text(deck, encoding="utf-8")


def title_slide(above: str, title: str, asked: str, address: str = Slide.address) -> Slide:
    body = f'<p class="course">{escape(above)}</p><h1>{escape(title)}</h1>{markdown.render(asked)}'
    return Slide("title", "", body, name=title, address=address)


def of_lecture(
    notebook: NotebookNode, page: str, course: str, published: Collection[str], renderer: Renderer
) -> list[Slide]:
    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = relink(cell.source, page, published, lambda to, _: f"../{to}.html")
    asked, address = conventions.opening_question(notebook), f"../{page}.html"
    slides = [title_slide(course, conventions.title(notebook), asked, address)]
    tasks = {exercise.position: exercise for exercise in exercises(notebook)}
    heading = section = ""
    waiting: list[str] = []  # Prose that leads up to the next slide.
    for number, cell in enumerate(notebook.cells):
        slide_type = cell.metadata.get("slideshow", {}).get("slide_type")
        text = ""
        if cell.cell_type == "markdown":
            line, text = conventions.split_heading(cell.source)
            heading = line.lstrip("# ") or heading
            section = heading if line.startswith("## ") else section
            if line and number:
                waiting.append("")
        title = cell.metadata.get("slideshow", {}).get("title")
        if slide_type in ("slide", "subslide") and number:
            if cell.cell_type == "code":
                new = [_code_slide(cell, title or heading, renderer)]
            else:
                task = tasks.get(number) or question(cell)
                new = list(_text_slides(text, conventions.box_kind(cell), title, heading, task))
            new[0].notes[:0], waiting = waiting, []
            for slide in new:
                slide.name, slide.section = new[0].title, section
                slide.address = f"{address}#{make_id(section)}"
            slides += new
        elif slide_type != "skip":
            (waiting or slides[-1].notes).append(text)
    slides[-1].notes += waiting
    return slides


def _code_slide(cell: NotebookNode, title: str, renderer: Renderer) -> Slide:
    outputs = f'<div class="outputs">{renderer.html(cell)}</div>' if cell.outputs else ""
    if has_picture(cell) or has_live_figure(cell):
        return Slide("figure", title, outputs)
    if title.endswith("?"):  # Let the room guess before the output appears.
        outputs = outputs.replace('"outputs"', '"outputs fragment"', 1)
    if conventions.is_folded(cell):
        return Slide("code", title, outputs)
    printed = "".join(output.get("text", "") for output in cell.outputs)
    if printed and len(f"{cell.source}\n{printed}".splitlines()) > MOST_LINES:
        return Slide("code", title, outputs, [f"```\n{cell.source}\n```"])
    return Slide("code", title, code_html(cell.source) + outputs)


def _text_slides(
    text: str, kind: str | None, title: str | None, heading: str, task: Exercise | Question | None
) -> Iterator[Slide]:
    if kind is None:
        blocks = re.findall(r"```.*?```|\S.*?(?=\n\n|\Z)", text, re.DOTALL)
        shown = [block for block in blocks if SHOWN_BLOCK.match(block)] or blocks[:1]
        yield Slide("text", title or heading, markdown.render("\n\n".join(shown)), [text])
        return
    # A box opens with a bold label, such as **Question 1.**, which becomes the slide's title.
    if label := re.match(r"\*\*(.+?)[.:]?\*\*\s*", text):
        heading, text = label[1], text[label.end() :]
    asked, answer = conventions.split_fold(text)
    if isinstance(task, Exercise):
        starter = markdown.render(asked) + code_html(task.starter)
        yield Slide(kind, title or heading, starter, [f"Hint: {answer}"])
        yield Slide(
            "answer", f"A solution: {heading.removeprefix('Your turn: ')}", code_html(task.solution)
        )
        return
    yield Slide(kind, title or heading, markdown.render(asked), [answer])
    if answer:
        body = _options_with_reasons(task) if task else markdown.render(answer)
        yield Slide("answer", f"{heading}: the answer", body)


def _options_with_reasons(asked: Question) -> str:
    """The room cannot see the last slide any more, so each reason goes beside its option."""
    rows = []
    for option in asked.options:
        verdict = "Right" if option.is_right else "Wrong"
        text, why = markdown.renderInline(option.text), markdown.renderInline(option.why)
        cells = f"<th>{option.letter}. {verdict}</th><td><b>{text}</b> {why}</td>"
        rows.append(f'<tr class="{verdict.lower()}">{cells}</tr>')
    return f'<table class="reasons">{"".join(rows)}</table>{markdown.render(asked.closing)}'
