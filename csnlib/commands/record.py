"""csn record"""

import click


@click.command()
@click.argument("pages", nargs=-1)
@click.option("--missing", is_flag=True, help="Compute only the results that the record lacks.")
def command(pages: tuple[str, ...], missing: bool) -> None:
    """Rewrite the recorded results in data/results, for PAGES or for the whole book."""
    from csnlib.publishing.recording import rewrite_record

    changes = rewrite_record(pages, missing=missing)
    click.echo("\n".join(changes) or "The record is unchanged.", err=True)
