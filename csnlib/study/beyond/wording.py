"""How the five chapters name methods, and print a difference as a share of the reference."""

from collections.abc import Callable

import pandas as pd

from csnlib.study import show, style

# Untuned methods, as the results name them.
PAPER_HYBRID, PAPER_WALK = "Hybrid at (2.8, 0.4)", "Biased walk at λ = 0.3"
COLD_AUTO = "Auto (untuned)"

_IN_A_SENTENCE = {
    "popularity": "popularity",
    "itemknn": "item kNN",
    "hybrid": "the hybrid",
    "brw": "the walk",
    "social-ease": "social EASE",
    "auto": "`auto`",
    PAPER_HYBRID: "the hybrid at (2.8, 0.4)",
    "Hybrid at (0, 1)": "the hybrid at (0, 1)",
    PAPER_WALK: "the walk",
    COLD_AUTO: "`auto`",
}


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
    return "undefined" if pd.isna(share) else style.number(share, "+.1%")


def gain(row: pd.Series) -> str:
    """+12.3% (+10.0% to +14.6%)"""
    if (row[["difference", "low", "high"]] == 0).all():
        return "0%"
    return f"{percent(row['gain'])} ({percent(row['gain_low'])} to {percent(row['gain_high'])})"


def name(method: str) -> str:
    """A method's name in a sentence. It may be a user's own."""
    return _IN_A_SENTENCE.get(method) or style.METHODS.get(method) or show.text(method)


def names(methods: pd.Series) -> str:
    """Several, as a sentence lists them."""
    return show.listed([name(method) for method in methods])


def for_each_dataset(frame: pd.DataFrame, read: Callable[[pd.DataFrame], str]) -> str:
    """A list with an entry for each data set, which opens with its name."""
    groups = frame.groupby("dataset", sort=False)
    return "\n".join(f"- **{style.label(dataset)}.** {read(rows)}" for dataset, rows in groups)
