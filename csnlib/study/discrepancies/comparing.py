"""Setting several readings of one experiment beside the published numbers."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from csnlib.study import show
from csnlib.study.published import KEY, PAPER_DATASETS, published_numbers, with_complete_key
from csnlib.study.record import Source, names
from csnlib.study.verdicts import number_verdicts


def where_published(
    experiment: Callable[..., pd.DataFrame], sources: Sequence[Source], *arguments: Any
) -> pd.DataFrame:
    """The experiment on the papers' data sets alone. On others it would have nothing to show."""
    named = zip(sources, names(sources), strict=True)
    used = [source for source, name in named if name in PAPER_DATASETS]
    return experiment(used, *arguments) if used else pd.DataFrame()


def against_published(paper: int, ours: pd.DataFrame) -> pd.DataFrame:
    """A verdict on each published number that `ours` covers, for each `reading`.

    `ours` has a row for each split, and those columns of `KEY` that identify the numbers.
    """
    published = published_numbers(paper)
    shared = [column for column in KEY if column in ours]
    matched = with_complete_key(ours)[[*shared, "reading", "split", "ours"]].merge(published[KEY])
    frames = [
        number_verdicts(published, group).dropna(subset="ours").assign(reading=reading)
        for reading, group in matched.groupby("reading", sort=False)
    ]
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def concerns(rows: pd.DataFrame) -> bool:
    """Whether there is anything to show. If not, says why."""
    if rows.empty:
        show.say("The data chosen for this run do not include what the paper used here.")
    return not rows.empty
