"""The lectures and labs of the first release, which people have downloaded and adapted."""

import os

import nbformat
import pytest

from publish import project
from publish.notebooks import in_process
from publish.site import pages, slides
from publish.site.outputs import Renderer

RELEASE = "2b8cc1e"
NAMES = project.git("ls-tree", "--name-only", RELEASE, "lectures/", "labs/").split()


def test_the_release_is_in_the_history():
    if not (NAMES or os.environ.get("CI")):
        pytest.skip("This copy of the repository has no history.")
    assert len(NAMES) == 18


@pytest.mark.parametrize("name", NAMES)
def test_it_runs_unchanged_and_makes_a_page_and_slides(name, tmp_path):
    notebook = nbformat.reads(project.git("show", f"{RELEASE}:{name}"), 4)
    printed = in_process.run(notebook).printed
    for cell in notebook.cells:
        if "nbval-ignore-output" not in cell.metadata.get("tags", []):
            assert all(output.get("text", "") in printed for output in cell.get("outputs", []))
    if name.startswith("lectures/"):
        page = pages.notebook_page(notebook, name, [], Renderer())
        assert page.count("<fieldset") >= 3
        deck = slides.of_lecture(notebook, name, "", [], Renderer())
        assert "answer" in {slide.kind for slide in deck}
