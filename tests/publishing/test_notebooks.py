"""The chapters' twins in notebooks/."""

import re
import subprocess
import sys

import nbformat
import papermill
import pytest

from csnlib.publishing import pages
from csnlib.publishing.markup import plain_markdown
from csnlib.publishing.notebooks import twin
from csnlib.publishing.parameters import read_parameters
from csnlib.resources import project_root

FOLDER = project_root() / "notebooks"
MYST = re.compile(r"(```|:::)\{|\{[\w:]+\}`|^\([\w-]+\)=|^:[\w-]+:|\$\$ *\(", re.MULTILINE)


def test_the_twins_are_current():
    committed = {path.stem: nbformat.read(path, 4) for path in FOLDER.glob("*.ipynb")}
    assert sorted(committed) == sorted(pages.chapters())
    stale = [page for page in committed if committed[page] != twin(page)]
    assert stale == [], "run `make notebooks`"


@pytest.mark.parametrize("page", pages.chapters())
def test_a_twin_is_plain_markdown_with_one_documented_parameters_cell(page):
    cells = twin(page).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert MYST.findall(prose) == []
    for target in re.findall(r"\]\(([\w./-]+)[#)]", prose):
        assert (FOLDER / target).is_file(), target
    assert sum("parameters" in cell.metadata.get("tags", []) for cell in cells) == 1
    declared = read_parameters(page)
    assert [name for name, parameter in declared.items() if not parameter.comment] == []
    assert set(papermill.inspect_notebook(FOLDER / f"{page}.ipynb")) == set(declared)


@pytest.mark.parametrize(
    ("myst", "plain"),
    [
        ("(label)=\n## Heading", "## Heading"),
        ("```{note}\nOne.\n\nTwo.\n```", "> **Note**\n>\n> One.\n>\n> Two."),
        (":::{admonition} Why\n:class: tip\n\nSo.\n:::", "> **Why**\n>\n> So."),
        ("```{exercise} Easy: add\n:label: ex\n\nAdd.\n```", "### Easy: add\n\nAdd."),
        ("{doc}`data <datasets>`, [data](datasets.md)", "[data](datasets), [data](datasets)"),
        ("[Fig. 2](#paper1-fig2)", "[Fig. 2](hybrid-results)"),
        ("[site](https://example.org/a.md) and `x[0](1)`", None),
        ("```python\nx = {}\n```", None),
    ],
)
def test_markup_is_cleaned(myst, plain):
    assert plain_markdown(myst, "index", lambda page, heading: page) == (plain or myst)


@pytest.mark.slow
def test_a_twin_runs_under_plain_papermill(tmp_path):
    command = [sys.executable, "-m", "papermill", FOLDER / "datasets.ipynb", "out.ipynb"]
    subprocess.run([*command, "-p", "datasets", "synthetic"], cwd=tmp_path, check=True)
    assert "Synthetic data" in (tmp_path / "out.ipynb").read_text(encoding="utf-8")
