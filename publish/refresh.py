"""Store fresh text outputs in notebooks: python -m publish.refresh [NOTEBOOK ...]."""

import sys
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from publish import project
from publish.notebooks import conventions
from publish.notebooks.conventions import NotebookError
from publish.notebooks.execution import each_executed
from publish.notebooks.prose_numbers import unsupported_numbers
from publish.notebooks.stale_prose import stale_sentences

KEPT_TYPES = ("text/plain", "text/html")


def strip(notebook: NotebookNode) -> None:
    """Drop pictures and widget state, so that diffs stay readable."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata["language_info"] = {"name": "python"}
    for cell in notebook.cells:
        if conventions.is_folded(cell):
            cell.metadata.update(conventions.FOLDED_IN_NOTEBOOKS)
        for output in cell.get("outputs", []):
            if "data" in output:
                output.data = {
                    kind: output.data[kind] for kind in KEPT_TYPES if kind in output.data
                }
                output.metadata = {}


def refresh(paths: list[Path]) -> list[str]:
    """Rewrite the notebooks' outputs, and return the sentences that no longer match them."""
    before = [path.read_bytes() for path in paths]
    notebooks, problems = dict(each_executed(paths)), []
    for path, original in zip(paths, before):
        notebook = notebooks[path]
        if path.read_bytes() != original:
            problems.append(f"{path.name} was saved while it ran, so it was left alone. Run again.")
            continue
        strip(notebook)
        # Saving in JupyterLab overwrites the stored outputs, so look at the committed ones too.
        committed = project.git("show", f"HEAD:./{path.name}", folder=path.parent)
        earlier = [nbformat.reads(text, 4) for text in (original.decode(), committed) if text]
        found = [problem for old in earlier for problem in stale_sentences(old, notebook)]
        found += unsupported_numbers(notebook)
        path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
        problems += [f"{path.name}, {problem}" for problem in dict.fromkeys(found)]
    return problems


if __name__ == "__main__":
    chosen = [Path(argument).resolve() for argument in sys.argv[1:]]
    every = [*project.ROOT.glob("lectures/*.ipynb"), *project.ROOT.glob("appendix/*.ipynb")]
    try:
        sys.exit("\n".join(refresh(chosen or [*every, *project.ROOT.glob("labs/*.ipynb")])) or None)
    except (NotebookError, FileNotFoundError) as error:
        sys.exit(str(error))
