"""Write the notebooks that students take away, and a bundle of them with the wheel."""

import posixpath
import zipfile
from collections.abc import Collection
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from publish import project
from publish.notebooks import conventions
from publish.notebooks.exercises import with_starters
from publish.notebooks.links import relink
from publish.site import install_cell
from publish.site.repository import Repository

BUNDLE = "course.zip"


def write(
    site: Path,
    notebooks: dict[str, NotebookNode],
    texts: dict[str, str],
    repository: Repository | None,
    wheel: Path,
) -> None:
    """Put each notebook beside its page, and everything in one bundle."""
    from_wheel = install_cell.from_wheel(wheel.name)
    published = {*notebooks, *texts}
    with zipfile.ZipFile(site / BUNDLE, "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.write(wheel, f"course/{wheel.name}")
        for name in ("LICENSE", "LICENSE-TEXT"):
            bundle.write(project.ROOT / name, f"course/{name}")
        for page, text in texts.items():
            bundle.writestr(f"course/{page}.md", text)
        for page, notebook in notebooks.items():
            alone = bundled = student_copy(notebook, page, published, from_wheel, None)
            if repository:
                from_git = install_cell.from_git(repository)
                alone = student_copy(notebook, page, published, from_git, repository.site)
            bundle.writestr(f"course/{page}.ipynb", bundled)
            (site / posixpath.dirname(page)).mkdir(exist_ok=True)
            (site / f"{page}.ipynb").write_text(alone, encoding="utf-8")


def student_copy(
    notebook: NotebookNode, page: str, published: Collection[str], install: str, site: str | None
) -> str:
    """A notebook with no outputs, that installs the helper. Its links lead to `site`, if any."""
    notebook = with_starters(notebook)
    address = (lambda target, _: f"{site}{target}.html") if site else None
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = relink(cell.source, page, published, address)
        elif cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            if conventions.is_folded(cell):
                cell.source = f"# @title Run this cell; its code is folded\n{cell.source}"
    first = nbformat.v4.new_code_cell(
        f"# @title Run this cell first\n{install}", id="install-knnlab"
    )
    first.metadata.update(conventions.FOLDED_IN_NOTEBOOKS)
    notebook.cells.insert(0, first)
    return nbformat.writes(notebook)
