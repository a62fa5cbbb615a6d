"""The notebooks in `examples/` run in a real kernel, and their own assertions hold."""

import nbclient
import nbformat
import pytest

from tests.support import ROOT


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs(path):
    notebook = nbclient.execute(nbformat.read(path, as_version=4), timeout=300)
    shown = [output["data"] for cell in notebook.cells for output in cell.get("outputs", ()) if "data" in output]
    assert any("text/latex" in each for each in shown)
