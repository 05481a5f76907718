"""csn recommend: lists with reasons."""

import warnings
from typing import TYPE_CHECKING

import click

from csnlib.commands.output import format_option, write_frame
from csnlib.commands.parameters import parse_parameters
from csnlib.commands.source import network_options

if TYPE_CHECKING:
    from csnlib.data.network import Network


@click.command()
@network_options
@click.option("--method", metavar="NAME", help="A method's name, or FILE.py:CLASS.  [default: brw]")
@click.option("-p", "pairs", multiple=True, metavar="NAME=VALUE", help="A parameter's one value.")
@click.option("--user", "users", multiple=True, metavar="ID", help="Whom to serve.  [default: all]")
@click.option("-L", "--length", default=10, show_default=True, help="The list length.")
@click.option("--seed", default=0, show_default=True, help="Draws the order of tied items.")
@click.option("--reasons/--no-reasons", default=True, help="Explain each item.  [default: reasons]")
@format_option
def command(
    network: "Network",
    method: str | None,
    pairs: tuple[str, ...],
    users: tuple[str, ...],
    length: int,
    seed: int,
    reasons: bool,
    output_format: str,
) -> None:
    """List each user's best new items, with the users and the layer behind them."""
    from csnlib.evaluation.recommend import default_method, recommend
    from csnlib.methods.registry import make_method

    given = parse_parameters(pairs)
    chosen = default_method(network, **given) if method is None else make_method(method, **given)
    setting = [f"{name}={value}" for name, value in chosen.parameters.items()]
    click.echo(" ".join(["Method:", chosen.name, *setting]), err=True)
    with warnings.catch_warnings(record=True) as notes:
        lists = recommend(chosen, network, users or None, length, seed, reasons)
    for note in notes:
        click.echo(f"Note: {note.message}", err=True)
    write_frame(lists, output_format)
