"""csn book"""

from pathlib import Path

import click


@click.command()
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="_build/html",
    show_default=True,
    metavar="FOLDER",
    help="A new or empty folder, or that of an earlier site.",
)
@click.option("--recorded", is_flag=True, help="Replay the recorded results: no data is needed.")
@click.option("--only", multiple=True, metavar="PAGE", help="Build just this page. Repeatable.")
def command(out: Path, recorded: bool, only: tuple[str, ...]) -> None:
    """Run every chapter and build the website."""
    from csnlib.publishing.site import build_site

    click.echo("Running the chapters, then building the site.", err=True)
    build_site(out, only, recorded=recorded)
    click.echo(f"Open {out.resolve() / 'index.html'}", err=True)
