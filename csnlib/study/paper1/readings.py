"""The computed sentences that read paper 1's results."""

import functools

import pandas as pd

import csnlib as csn
from csnlib.study import show, style
from csnlib.study.paper1.claims import setting
from csnlib.study.paper1.design import NO_SOCIAL
from csnlib.study.published import published_numbers
from csnlib.study.record import Sources, names
from csnlib.study.verdicts import VERDICTS, Finding, in_words, reading


def say_findings(*groups: list[Finding]) -> None:
    """One or more claims, with the verdict and evidence on each data set."""
    show.say(reading(found for group in groups for found in group))


def absence(sources: Sources, results: pd.DataFrame) -> str:
    """The line that says why an experiment on the social layer skipped some data sets, if any."""
    if "social" in results:
        results = results[results["social"] != NO_SOCIAL]
    missing = [style.label(name) for name in names(sources) if name not in set(results["dataset"])]
    if not missing:
        return ""
    return f"We had no social file for {show.listed(missing)}, so results that need one are absent."


@functools.cache
def _published_optima() -> pd.DataFrame:
    return published_numbers(1).query("source in ('Table 2', 'Fig. 6')")


def published_optima(dataset: str, metric: str, length: int) -> pd.DataFrame:
    """The paper's best value of a metric for each similarity. Empty for other data sets."""
    rows = _published_optima()
    wanted = (rows["dataset"] == dataset) & (rows["quantity"] == metric)
    return rows[wanted & rows["length"].isin([0, length])]


def say_best(grid: pd.DataFrame, metric: str, length: int) -> None:
    """Where a metric is highest on each data set, beside the paper's highest."""

    def describe(dataset: str, cells: pd.DataFrame) -> str:
        if cells[metric].isna().all():
            return "This metric has no value here."
        best = csn.best(cells, metric).iloc[0]
        where = " with β = 0" if best["social"] == NO_SOCIAL else ""
        line = f"Our best{where} is {best[metric]:.4f}, {_place(best)}."
        published = published_optima(dataset, metric, length)
        if published.empty:
            return line
        theirs = published.loc[published["published"].idxmax()]
        line += f" The paper's best is {theirs['printed']}, {_place(theirs)}."
        on_line = published[published["beta"] == 0]
        if best["social"] == NO_SOCIAL and len(on_line):
            line += f" With β = 0 it has {on_line['published'].max():.4f}."
        return line

    shown = grid[grid["length"] == length].groupby("dataset", sort=False)
    show.say_each((dataset, describe(dataset, cells)) for dataset, cells in shown)


def _place(row: pd.Series) -> str:
    similarity = f" with {style.label(row['social'])}" if row["beta"] else ""
    return f"at {setting(row)}{similarity}"


def span(values: pd.Series, form: str) -> str:
    """A range as words: "runs from 0.2 to 0.8", or "is about 0.2" if its ends print alike."""
    low, high = (style.number(end, form) for end in (values.min(), values.max()))
    return f"is about {low}" if low == high else f"runs from {low} to {high}"


def tally(verdicts: pd.Series, dataset: str) -> str:
    """Verdicts, counted: ``Reproduced: 9. Close: 2.``"""
    counts = verdicts.value_counts()
    return " ".join(
        f"{in_words(verdict, dataset).capitalize()}: {counts[verdict]}."
        for verdict in VERDICTS
        if verdict in counts
    )
