"""The book's pages, as the table of contents lists them."""

from collections.abc import Iterable
from pathlib import Path

import jupytext
from nbformat import NotebookNode
from sphinx_external_toc.parsing import parse_toc_yaml

from csnlib.errors import unknown_name
from csnlib.resources import project_root


def all_pages() -> list[str]:
    """The name of every page, in reading order: `hybrid-results` for book/hybrid-results.md."""
    contents = parse_toc_yaml(project_root() / "_toc.yml")
    names = dict.fromkeys([contents.root.docname, *contents])
    return [name.removeprefix("book/") for name in names]


def source_path(page: str) -> Path:
    """The page's MyST file."""
    return project_root() / "book" / f"{page}.md"


def computes(page: str) -> bool:
    """Whether the page has code to run."""
    return any(cell.cell_type == "code" for cell in read_page(page).cells)


def read_page(page: str) -> NotebookNode:
    """The page as a notebook without outputs."""
    return jupytext.reads(source_path(page).read_text(encoding="utf-8"), fmt="md:myst")


def find_pages(typed: Iterable[str], valid: list[str] | None = None) -> list[str]:
    """The pages that these names or paths mean, or all pages if there is none."""
    valid = valid or all_pages()
    names = [part.strip() for text in typed for part in text.split(",")]
    found = []
    for name in names:
        bare = name.replace("\\", "/").removesuffix(".md").removesuffix(".ipynb")
        ending = [page for page in valid if f"/{bare}".endswith(f"/{page}")]
        if not ending:
            raise unknown_name("chapter", name, valid)
        found.append(max(ending, key=len))
    return list(dict.fromkeys(found)) or valid
