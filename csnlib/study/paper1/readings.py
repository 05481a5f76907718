"""The computed sentences that read paper 1's results."""

import functools
from collections.abc import Iterable

import pandas as pd

import csnlib as csn
from csnlib.study import show, style
from csnlib.study.paper1.claims import setting
from csnlib.study.paper1.design import NO_SOCIAL
from csnlib.study.published import published_numbers
from csnlib.study.record import Sources, names
from csnlib.study.verdicts import CLOSE, DIFFERS, NOT_TESTABLE, REPRODUCED, Finding

# The paper never saw most data sets, so on them a claim can hold but not be "reproduced".
OUTCOMES = {
    REPRODUCED: "holds",
    CLOSE: "nearly holds",
    DIFFERS: "does not hold",
    NOT_TESTABLE: "not testable",
}


def say_each(lines: Iterable[tuple[str, str]]) -> None:
    """A list with a sentence for each data set."""
    if items := [f"- **{style.label(dataset)}.** {line}" for dataset, line in lines]:
        show.say("\n".join(items))


def say_findings(*groups: list[Finding]) -> None:
    """What became of one or more claims on each data set, with the evidence."""
    lines = [
        f"- **{style.label(found.dataset)}: {OUTCOMES[found.verdict]}.** {found.evidence}"
        for group in groups
        for found in group
    ]
    show.say("\n".join(lines) or "This claim cannot be tested without a social layer.")


def without_social(sources: Sources, results: pd.DataFrame) -> list[str]:
    """The data sets for which an experiment on the social layer gave nothing."""
    if "social" in results:
        results = results[results["social"] != NO_SOCIAL]
    return [name for name in names(sources) if name not in set(results["dataset"])]


def absence(sources: Sources, results: pd.DataFrame) -> str:
    """The line that says why some results are absent. It is empty when none are."""
    missing = [style.label(name) for name in without_social(sources, results)]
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
        where = "on the line β = 0" if best["social"] == NO_SOCIAL else "on the grid"
        line = f"Our best {where} is {best[metric]:.4f}, {_place(best)}."
        published = published_optima(dataset, metric, length)
        if published.empty:
            return line
        theirs = published.loc[published["published"].idxmax()]
        line += f" The paper's is {theirs['printed']}, {_place(theirs)}."
        on_line = published[published["beta"] == 0]
        if best["social"] == NO_SOCIAL and len(on_line):
            line += f" With β = 0 it has {on_line['published'].max():.4f}."
        return line

    shown = grid[grid["length"] == length].groupby("dataset", sort=False)
    say_each((dataset, describe(dataset, cells)) for dataset, cells in shown)


def _place(row: pd.Series) -> str:
    similarity = f" with {style.label(row['social'])}" if row["beta"] else ""
    return f"at {setting(row)}{similarity}"


def tally(verdicts: pd.Series) -> str:
    """Verdicts on published numbers, counted: "9 reproduced, 2 close and 1 differing"."""
    counts = verdicts.value_counts()
    words = {REPRODUCED: REPRODUCED, CLOSE: CLOSE, DIFFERS: "different", NOT_TESTABLE: NOT_TESTABLE}
    return show.listed([f"{counts[key]} {word}" for key, word in words.items() if key in counts])
