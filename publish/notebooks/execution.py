"""Run each notebook once, and keep its outputs until its code, the helper or the data change."""

import asyncio
import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from knnlab.interactive.frames import FRAMES_SWITCH
from publish import project
from publish.notebooks import conventions
from publish.notebooks.conventions import NotebookError

FIGURE_DPI = 160
KERNEL_SETTINGS = {
    FRAMES_SWITCH: "1",  # Explorers draw every frame in place of a widget.
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    # Idle threads would spin on the other notebook's core, and triple some lectures' time.
    "OMP_WAIT_POLICY": "PASSIVE",
    "OPENBLAS_NUM_THREADS": "1",
    # On Linux, keep freed memory for the next array. Asking for it anew takes a twentieth longer.
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
    "MALLOC_MMAP_THRESHOLD_": str(2**26),
}
# The pictures become WebP, so packing them tightly as PNG would be wasted.
FIGURE_SETTINGS = {"dpi": FIGURE_DPI, "bbox_inches": "tight", "pil_kwargs": {"compress_level": 1}}
KERNEL_ARGUMENTS = [
    f"--InlineBackend.print_figure_kwargs={FIGURE_SETTINGS}",
    "--IPKernelApp.exec_lines=__import__('gc').set_threshold(50_000)",  # Collect garbage less often.
    "--HistoryManager.enabled=False",
    "--log-level=ERROR",
]


@cache
def environment_digest() -> str:
    versions = sorted(f"{found.name} {found.version}" for found in distributions())
    sources = [*project.helper_files(), Path(__file__)]
    return project.digest([*versions, *(path.read_bytes() for path in sources)])


def executed(path: Path) -> NotebookNode:
    """Return the notebook with fresh outputs. An edit to its prose alone runs nothing."""
    notebook = conventions.read(path)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in filter(conventions.needs_model, cells):
        cell.outputs, cell.execution_count = [], None
    cells = [cell for cell in cells if not conventions.needs_model(cell)]
    key = project.digest([environment_digest(), *(cell.source for cell in cells)])
    folder = project.CACHE / "outputs" / path.parent.name / path.stem
    stored = folder / f"{key}.json"
    if not stored.exists():
        print(f"Running {path.name}\n", end="", flush=True)  # One write: threads share the line.
        _run(notebook, path.name)
        folder.mkdir(parents=True, exist_ok=True)
        for stale in folder.iterdir():
            stale.unlink()
        draft = stored.with_suffix(".part")
        draft.write_text(json.dumps([cell.outputs for cell in cells]), encoding="utf-8")
        draft.replace(stored)
    all_outputs = json.loads(stored.read_text(encoding="utf-8"))
    for count, (cell, outputs) in enumerate(zip(cells, all_outputs), start=1):
        cell.outputs, cell.execution_count = nbformat.from_dict(outputs), count
    return notebook


def each_executed(paths: Iterable[Path]) -> Iterator[tuple[Path, NotebookNode]]:
    """Yield each notebook as soon as it is ready, while the others still run."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
    try:
        runs = {pool.submit(executed, path): path for path in paths}
        for run in as_completed(runs):
            yield runs[run], run.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _run(notebook: NotebookNode, name: str) -> None:
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError

    client = NotebookClient(
        notebook,
        timeout=600,
        kernel_name="python3",
        record_timing=False,
        coalesce_streams=True,
        skip_cells_with_tag=conventions.NEEDS_MODEL,
        extra_arguments=[*KERNEL_ARGUMENTS],
        shutdown_kernel="immediate",
    )
    # An empty folder, as in Colab: a notebook must not lean on the files beside it.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        try:
            asyncio.run(client.async_execute(cwd=empty, env=os.environ | KERNEL_SETTINGS))
        except CellExecutionError as error:
            raise NotebookError(f"{name} failed.\n{error}") from None
    for number, cell in enumerate(notebook.cells, start=1):
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise NotebookError(f"{name}, cell {number}, warns:\n{output.text}\n{cell.source}")
