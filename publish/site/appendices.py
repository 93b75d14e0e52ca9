"""Write the reference pages from docstrings, lectures and the data's own credits."""

import inspect
from collections.abc import Callable
from pathlib import Path

from nbformat import NotebookNode

from publish import project
from publish.notebooks import conventions


def further_reading(lectures: dict[str, NotebookNode]) -> str:
    return "\n\n".join(
        f"### {conventions.title(notebook)}\n\n{conventions.split_heading(cell.source)[1]}"
        for notebook in lectures.values()
        for cell in notebook.cells
        if "reading" in conventions.tags(cell)
    )


def data_credits() -> str:
    text = (project.ROOT / "data" / "README.md").read_text(encoding="utf-8")
    return "## Data\n\n" + text[text.index("\n- ") :]


def knn_source() -> str:
    source = (project.ROOT / "code" / "knnlab" / "knn.py").read_text(encoding="utf-8")
    return f"```python\n{source}```"


def helper_reference() -> str:
    """Markdown for everything that knnlab exports, from its docstrings."""
    # Importing the helper would add seconds to every build.
    sources = [path.read_bytes() for path in [*project.helper_files(), Path(__file__)]]
    return project.remembered("reference", sources, lambda: _reference().encode()).decode()


def _reference() -> str:
    import knnlab

    entries = ["## Search, models and sweeps", *_entries(knnlab, "kl")]
    for module in (knnlab.datasets, knnlab.plots, knnlab.controls, knnlab.marks):
        name = f"kl.{module.__name__.rpartition('.')[2]}"
        entries += [f"## {name}", inspect.getdoc(module) or "", *_entries(module, name)]
    return "\n\n".join(entries)


def _entries(module: object, prefix: str) -> list[str]:
    entries = []
    for name in getattr(module, "__all__", vars(module)):
        thing = getattr(module, name)
        ours = callable(thing) and getattr(thing, "__module__", "").startswith("knnlab")
        if ours and not name.startswith("_"):
            # kl.plots and kl.marks share some names, and a heading's anchor must be its own.
            heading = f"{prefix[3:]}.{name}" if prefix in ("kl.controls", "kl.marks") else name
            entries += [f"### {heading}", f"```python\n{prefix}.{name}{_signature(thing)}\n```"]
            entries.append(inspect.getdoc(thing) or "")
            for method in ("fit", "predict", "predict_proba", "kneighbors"):
                if function := getattr(thing, method, None):
                    call = method + _signature(function).replace("self, ", "")
                    entries.append(f"- `{call}`: {inspect.getdoc(function)}")
    return entries


def _signature(function: Callable) -> str:
    parameters = inspect.signature(function).parameters.values()
    bare = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
    return str(inspect.Signature(bare))
