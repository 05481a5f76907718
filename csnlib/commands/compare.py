"""csn compare"""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from csnlib.commands.output import format_option, write_frame
from csnlib.commands.source import split_options

if TYPE_CHECKING:
    from csnlib.data.splits import Split


@click.command()
@split_options
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="NAME",
    help="A method's name, or FILE.py:CLASS. Repeat it for each.  [default: all]",
)
@click.option("-L", "--length", type=int, default=10, show_default=True, help="The list length.")
@click.option(
    "--metric", default="precision", show_default=True, help="The metric to tune and compare."
)
@click.option(
    "--reference",
    metavar="NAME",
    help="The method to set the others against.  [default: the best on validation links]",
)
@click.option("--per-split", is_flag=True, help="Give each split's picked setting and metrics.")
@format_option
def command(
    splits: list[Split],
    methods: tuple[str, ...],
    length: int,
    metric: str,
    reference: str | None,
    per_split: bool,
    output_format: str,
) -> None:
    """Tune methods on validation links, test each once, and say which differences are real."""
    from csnlib.selection.comparison import compare

    comparison = compare(splits, methods or None, length, metric, reference)
    table = comparison.results if per_split else comparison.summary
    if output_format == "table":
        # The rest would not fit a terminal; CSV has them.
        table = table.drop(
            columns=list({"recall", "f1", "auc", "novelty", "p"} - {metric}), errors="ignore"
        )
    write_frame(table, output_format)
