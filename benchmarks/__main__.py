"""Run the benchmarks, and print each figure beside its target."""

import os
import platform
from pathlib import Path

import click
import pandas as pd
from threadpoolctl import threadpool_info

from benchmarks import peers, sizes, sweeps
from csnlib.errors import CsnError

BENCHMARKS = {
    each.__name__: each
    for each in (sweeps.grid, sweeps.sweeps, peers.peers, sizes.start, sizes.crawl, sizes.growth)
}
SAVED = Path(__file__).parent.parent / "data" / "timings" / "engine.csv"


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
@click.option("--save", is_flag=True, help="Replace these benchmarks' figures in the book.")
def main(names: tuple[str, ...], save: bool) -> None:
    """Time the engine. Needs the real data and an idle machine; all of it takes 25 minutes."""
    kernels = {pool.get("architecture") for pool in threadpool_info()} - {None}
    machine = f"{os.cpu_count()} {platform.machine()} cores, BLAS for {', '.join(kernels)}"
    click.echo(machine)
    rows = []
    for name in names or BENCHMARKS:
        try:
            for figure in BENCHMARKS[name]():
                rows.append({"benchmark": name, **figure._asdict(), "machine": machine})
                click.echo(str(figure))
        except CsnError as error:
            raise click.ClickException(str(error)) from error
    if save:
        earlier = pd.read_csv(SAVED) if SAVED.exists() else pd.DataFrame({"benchmark": []})
        table = pd.concat(
            [pd.DataFrame(rows), earlier[~earlier.benchmark.isin(names or BENCHMARKS)]]
        )
        table = table.sort_values(
            "benchmark", key=lambda b: b.map(list(BENCHMARKS).index), kind="stable"
        )
        SAVED.parent.mkdir(exist_ok=True)
        table.to_csv(SAVED, index=False, float_format="%.4g")


main()
