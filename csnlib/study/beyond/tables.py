"""The tables of the five chapters."""

import pandas as pd

from csnlib.study import show
from csnlib.study.beyond.wording import gain, percent, with_gains


def flattery(table: pd.DataFrame) -> None:
    """Honest and flattered precision, side by side."""
    means = table.groupby(["dataset", "method"], sort=False).mean().drop(columns="split")
    means["flattery"] = means["flattered"] / means["honest"] - 1
    show.table(
        means.rename(columns={"honest": "picked on validation", "flattered": "picked on test"}),
        data=table,
        formats={"flattery": percent},
        anchor="flattery",
        caption="Precision on the same test links, with the setting picked in two ways.",
    )


def weight_gains(gains: pd.DataFrame) -> None:
    """What each kind of weight changes."""
    _changes(gains, "weights on", "weight-gains", "equal weights")


def auto_parts(parts: pd.DataFrame) -> None:
    """What the loss of each part changes."""
    _changes(parts, "without", "auto-parts", "the whole of `auto`")


def auto_choices(choices: pd.DataFrame) -> None:
    """The settings that ``auto`` picked."""
    show.table(
        choices.rename(columns={"l2": "penalty"}),
        formats=dict.fromkeys(["social_weight", "walk_share", "damping"], "g"),
        anchor="auto-choices",
        caption="The setting that `auto` picked on each split.",
    )


def _changes(differences: pd.DataFrame, rows: str, anchor: str, reference: str) -> None:
    """A table of relative changes with intervals: a row for each case, a column for each metric."""
    cells = differences.assign(change=with_gains(differences).apply(gain, axis=1))
    table = cells.pivot_table(
        "change", ["dataset", "method"], "metric", aggfunc="first", sort=False
    ).rename_axis(index={"method": rows}, columns=None)
    caption = f"Changes against {reference}, with 95% intervals. A lower ranking score is better."
    show.table(table, data=differences, anchor=anchor, caption=caption)
