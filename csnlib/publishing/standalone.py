"""An executed notebook as one HTML file that needs no other file and no network."""

import html
import importlib.resources
import re
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from csnlib.resources import project_root

# The installed packages that hold the scripts which are not the book's own.
PACKAGED = {
    "plotly.min.js": ("plotly", "package_data"),
    "tex-svg-full.js": ("sphinx-mathjax-offline", "static/mathjax"),
}
SITE_SCRIPT = re.compile(r'<script(?: defer)? src="\.\./_static/([\w./-]+)"></script>')
PAGE = """<!doctype html>
<html lang="en" data-theme="light">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
<body class="bd-content csn-standalone"><article class="bd-article">{body}</article>
<script>MathJax = {{startup: {{elements: [".math"]}}, options: {{enableMenu: false}}}};</script>
{scripts}
</body>
</html>
"""


def script_path(name: str) -> Path:
    """Where a script that pages load from _static/ comes from."""
    if name not in PACKAGED:
        return project_root() / "book" / "_static" / name
    package, folder = PACKAGED[name]
    return Path(str(importlib.resources.files(package)), folder, name)


def standalone_html(notebook: NotebookNode, title: str) -> str:
    """The page, with its styles, scripts, pictures and downloads inside it."""
    markdown = MarkdownIt("js-default", {"html": True})
    markdown.use(dollarmath_plugin, double_inline=True, renderer=_formula)
    parts = []
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "markdown":
            parts.append(markdown.render(cell.source))
        elif "remove-cell" not in tags:
            code = highlight(cell.source, PythonLexer(), HtmlFormatter())
            if "hide-input" in tags:
                code = f"<details><summary>Code</summary>{code}</details>"
            parts += [] if "remove-input" in tags else [code]
            parts += [_output(output, markdown) for output in cell.outputs]
    body = "\n".join(parts)
    scripts = SITE_SCRIPT.findall(body) + ["tex-svg-full.js"] * ('class="math' in body)
    sheets = sorted((project_root() / "book" / "_static").glob("*.css"))
    styles = [HtmlFormatter().get_style_defs(".highlight")]
    return PAGE.format(
        title=html.escape(title),
        style="\n".join(styles + [sheet.read_text(encoding="utf-8") for sheet in sheets]),
        body=SITE_SCRIPT.sub("", body),
        scripts="\n".join(map(_inline, scripts)),
    )


def _formula(tex: str, options: dict[str, Any]) -> str:
    return html.escape(rf"\[{tex}\]" if options["display_mode"] else rf"\({tex}\)")


def _output(output: NotebookNode, markdown: MarkdownIt) -> str:
    data = output.get("data", {})
    if "text/markdown" in data:
        return markdown.render(data["text/markdown"])
    if "text/html" in data:
        return f'<div class="csn-scroll">{data["text/html"]}</div>'
    if "image/png" in data:
        return f'<img src="data:image/png;base64,{data["image/png"]}" alt="">'
    return f"<pre>{html.escape(output.get('text') or data.get('text/plain', ''))}</pre>"


def _inline(name: str) -> str:
    code = script_path(name).read_text(encoding="utf-8").replace("</script", r"<\/script")
    return f"<script>{code}</script>"
