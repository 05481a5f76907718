"""The chapters' twins in notebooks/, for papermill and JupyterLab."""

import re
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from csnlib.publishing import pages
from csnlib.publishing.markup import Address, folded, plain_markdown

SOLUTION = re.compile(
    r"^(`{3,}|:{3,})\{solution-(start|end)\}.*\n(?::\w.*\n)*\s*?\1$", re.MULTILINE
)
HIDDEN = {"hide-input", "remove-input", "hide-cell", "remove-cell"}
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def twin(page: str, address: Address | None = None) -> NotebookNode:
    """A chapter as a notebook in plain Markdown. Solutions are folded text, and do not run."""

    def beside(target: str, heading: str) -> str:
        if not pages.computes(target):
            return f"../book/{target}.md"
        section = f"#{quote(heading.replace(' ', '-'))}" if heading else ""
        return section if section and target == page else f"{target}.ipynb{section}"

    cells = []
    solution: list[str] | None = None
    for cell in pages.read_page(page).cells:
        if cell.cell_type == "code" and solution is not None:
            solution.append(f"```python\n{cell.source}\n```")
        elif cell.cell_type == "code":
            cells.append(_code_cell(cell))
        else:
            # The split gives text, then fence, "start" or "end", and text again for each mark.
            parts = SOLUTION.split(cell.source)
            for mark, myst in zip(["", *parts[2::3]], parts[::3], strict=True):
                if mark == "start":
                    solution = []
                elif mark == "end":
                    cells.append(new_markdown_cell(folded("Solution", "\n\n".join(solution or []))))
                    solution = None
                if text := plain_markdown(myst, page, address or beside):
                    if solution is None:
                        cells.append(new_markdown_cell(text))
                    else:
                        solution.append(text)
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # Not random, so that an unchanged chapter gives the same file.
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    return new_notebook(cells=cells, metadata=nbformat.from_dict(metadata))


def _code_cell(cell: NotebookNode) -> NotebookNode:
    clean = new_code_cell(cell.source)
    if tags := cell.metadata.get("tags"):
        clean.metadata.tags = tags
        if HIDDEN.intersection(tags) and "parameters" not in tags:
            clean.metadata.jupyter = {"source_hidden": True}
    return clean


def write_twins(folder: Path, chapters: list[str]) -> None:
    """Write the twins of these chapters."""
    folder.mkdir(parents=True, exist_ok=True)
    for page in chapters:
        (folder / f"{page}.ipynb").write_bytes(f"{nbformat.writes(twin(page))}\n".encode())
