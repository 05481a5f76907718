"""Numbers for what paper 1 reads off its heat maps by eye."""

import numpy as np
import pandas as pd

from csnlib.study.paper1.design import METRICS

GOOD_SHARE = 0.9
LINE_RATIO = 2.0


def surface(cells: pd.DataFrame, metric: str) -> pd.DataFrame:
    """One similarity's results as the paper draws them: a row for each alpha."""
    return cells.pivot(index="alpha", columns="beta", values=metric)


def good_regions(cells: pd.DataFrame, share: float = GOOD_SHARE) -> pd.Series:
    """For each similarity, the share of settings that reach ``share`` of the best precision."""
    good = cells["precision"] >= share * cells["precision"].max()
    return good.groupby(cells["social"], sort=False).mean()


def edge_jump(cells: pd.DataFrame, exponent: str) -> float:
    """How many times larger the first step off an edge is than the second (median over metrics).

    A smooth surface gives about 1, and a line along the edge much more.
    """
    ratios = []
    for metric in METRICS:
        values = surface(cells, metric)
        rows = (values if exponent == "alpha" else values.T).to_numpy()[:3, 1:]
        if len(rows) < 3 or not rows.size:
            return np.nan
        first, second = np.abs(np.diff(rows, axis=0)).mean(axis=1)
        ratios.append(first / second if second else np.inf if first else 1.0)
    return float(pd.Series(ratios).median())
