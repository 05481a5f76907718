"""Differences as the five chapters print them: as a share of the reference's value."""

from collections.abc import Callable

import pandas as pd

from csnlib.study import show, style


def with_gains(differences: pd.DataFrame) -> pd.DataFrame:
    """Add ``gain``, ``gain_low`` and ``gain_high`` to rows of paired differences."""
    if "reference_mean" in differences:
        base = differences["reference_mean"]
    else:
        base = differences["precision"] - differences["difference"]
    base = base.where(base > 0)
    ends = {"gain": "difference", "gain_low": "low", "gain_high": "high"}
    return differences.assign(**{name: differences[end] / base for name, end in ends.items()})


def percent(share: float) -> str:
    """+12.3%"""
    return "undefined" if pd.isna(share) else f"{share:+.1%}".replace("-", "−")


def gain(row: pd.Series) -> str:
    """+12.3% (+10.0% to +14.6%)"""
    return f"{percent(row['gain'])} ({percent(row['gain_low'])} to {percent(row['gain_high'])})"


def name(method: str) -> str:
    """A method's name in a sentence. It may be a user's own."""
    return style.METHODS.get(method) or show.text(method)


def names(methods: pd.Series) -> str:
    """Several, as a sentence lists them."""
    return show.listed([name(method) for method in methods])


def for_each_dataset(frame: pd.DataFrame, read: Callable[[pd.DataFrame], str]) -> str:
    """A paragraph for each data set, which opens with its name."""
    groups = frame.groupby("dataset", sort=False)
    return "\n\n".join(f"**{style.label(dataset)}.** {read(rows)}" for dataset, rows in groups)
