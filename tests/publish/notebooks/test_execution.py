import threading

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from publish import project
from publish.notebooks import execution
from publish.notebooks.conventions import NotebookError


def test_a_notebook_runs_again_only_when_its_code_or_the_helper_changes(tmp_path, monkeypatch):
    helper, path = tmp_path / "helper.py", tmp_path / "n.ipynb"
    monkeypatch.setattr(project, "CACHE", tmp_path / "cache")
    monkeypatch.setattr(project, "helper_files", lambda: [helper])
    monkeypatch.setattr(execution, "environment_digest", execution.environment_digest.__wrapped__)

    def output(code, prose, helper_text):
        helper.write_text(helper_text, encoding="utf-8")
        cells = [new_code_cell(code), nbformat.v4.new_markdown_cell(prose)]
        nbformat.write(new_notebook(cells=cells), path)
        return execution.executed(path).cells[0].outputs[0].text

    code = "import uuid; print(uuid.uuid4())"
    first = output(code, "a", "1")
    assert output(code, "b", "1") == first
    assert (second := output(code, "b", "2")) != first
    assert output(code + " ", "b", "2") != second
    with pytest.raises(NotebookError, match="cell 1, warns"):
        output("import warnings; warnings.warn('careful')", "b", "2")


def test_a_finished_notebook_does_not_wait_for_an_earlier_one(monkeypatch):
    was_taken = threading.Event()
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setattr(execution, "executed", lambda name: name == "quick" or was_taken.wait(10))
    notebooks = execution.each_executed(["slow", "quick"])
    assert next(notebooks) == ("quick", True)
    was_taken.set()
    assert list(notebooks) == [("slow", True)]
