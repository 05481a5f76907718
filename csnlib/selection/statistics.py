"""Is one method really better than another? A paired bootstrap over users."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from csnlib.errors import CsnError
from csnlib.evaluation.definitions import LOWER_IS_BETTER

LINK_WEIGHTED = frozenset({"ranking_score"})


def paired_differences(
    per_user: pd.DataFrame,
    pairs: Sequence[tuple[Hashable, Hashable]],
    metrics: Sequence[str] = ("precision",),
    *,
    by: str = "method",
    level: float = 0.95,
    simultaneous: bool = True,
    resamples: int = 2000,
    seed: int = 0,
) -> pd.DataFrame:
    """Estimate ``method - reference``, with an interval, for each pair and metric.

    ``per_user`` is what ``evaluate(..., per_user=True)`` returns for one list length; ``pairs``
    are (method, reference) values of its column ``by``. A user is drawn together with all their
    splits, because splits of one data set are not independent evidence. The ranking score is
    weighted by test links.

    With ``simultaneous``, intervals and p-values are corrected for all the rows returned (the
    max-t method): the chance that any interval misses is ``1 - level``. ``outcome`` is
    ``better``, ``worse`` or ``unclear``, and allows for metrics in which lower is better.
    """
    if not 0 < level < 1:
        raise CsnError(f"level must lie between 0 and 1, not {level}.")
    if per_user.duplicated([by, "split", "user"]).any():
        raise CsnError(f"A user has several rows for one {by} and split: keep one setting and L.")
    wide = per_user.pivot(index=["user", "split"], columns=by, values=[*metrics, "test_links"])
    rows = [(method, reference, metric) for method, reference in pairs for metric in metrics]
    # Axes: (method's total, reference's total, weight), user, comparison.
    totals = np.stack([_user_totals(wide, *row) for row in rows], axis=-1)
    ours, theirs, weights = totals
    with np.errstate(invalid="ignore"):
        mean, reference_mean = totals[:2].sum(axis=1) / weights.sum(axis=0)
    difference = mean - reference_mean

    errors = np.nan_to_num(_resampled_ratios(ours - theirs, weights, resamples, seed) - difference)
    spread = errors.std(axis=0)
    scale = np.where(spread > 0, spread, 1.0)
    distances = np.abs(errors) / scale
    if simultaneous:
        distances = distances.max(axis=1, keepdims=True)
    users = (weights > 0).sum(axis=0)
    # Resampling one user gives no spread, which is not the same as certainty.
    margin = np.where(users > 1, np.quantile(distances, level, axis=0) * spread, np.nan)
    beyond = (distances >= np.abs(difference) / scale).sum(axis=0)

    frame = pd.DataFrame(rows, columns=[by, "reference", "metric"]).assign(
        mean=mean,
        reference_mean=reference_mean,
        difference=difference,
        low=difference - margin,
        high=difference + margin,
        p=np.where(users > 1, (beyond + 1) / (resamples + 1), np.nan),
        users=users,
    )
    gain = np.where(frame["metric"].isin(LOWER_IS_BETTER), -difference, difference)
    outcome = np.select([gain > margin, -gain > margin], ["better", "worse"], "unclear")
    return frame.assign(outcome=outcome)


def _user_totals(
    wide: pd.DataFrame, method: Hashable, reference: Hashable, metric: str
) -> np.ndarray:
    """Each user's weighted sums over the splits in which both methods have a value."""
    values = wide[metric][[method, reference]].to_numpy(float)
    links = wide["test_links"][method].to_numpy(float)
    weights = links if metric in LINK_WEIGHTED else np.ones(len(values))
    columns = np.column_stack([values * weights[:, None], weights])
    columns[np.isnan(values).any(axis=1)] = 0
    return pd.DataFrame(columns, index=wide.index).groupby(level="user").sum().to_numpy().T


def _resampled_ratios(
    totals: np.ndarray, weights: np.ndarray, resamples: int, seed: int
) -> np.ndarray:
    """Sum of totals over sum of weights, for users drawn with replacement."""
    generator = np.random.default_rng(seed)
    users = len(totals)
    ratios = np.empty((resamples, totals.shape[1]))
    for ratio in ratios:
        drawn = np.bincount(generator.integers(users, size=users), minlength=users).astype(float)
        with np.errstate(invalid="ignore"):
            ratio[:] = (drawn @ totals) / (drawn @ weights)
    return ratios
