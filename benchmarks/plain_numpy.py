"""What a careful NumPy user would write: whole matrices, one setting at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from csnlib.data.splits import Split

LENGTHS = (10, 20, 50)


def _inverse(values: np.ndarray, exponent: float = 1) -> np.ndarray:
    return np.where(values > 0, np.where(values > 0, values, 1) ** -exponent, 0)


def scoring(name: str, split: Split, sparse: bool) -> Callable[..., np.ndarray]:
    """A function from parameters to all scores. What no parameter changes is computed here.

    With ``sparse``, products with the two layers go through SciPy and not through BLAS.
    """
    R, T = split.train.ratings.toarray(), split.train.require_social().toarray()
    k_user, k_item = R.sum(axis=1), R.sum(axis=0)
    layer: Any = csr_array if sparse else np.asarray
    ratings, follow = layer(R), T * _inverse(T.sum(axis=1))[:, None]

    if name == "hybrid":
        unit = R * _inverse(k_user, 0.5)[:, None]
        p, s = unit @ unit.T, 0.1 * np.linalg.inv(np.eye(len(T)) - 0.9 * follow.T)
        np.fill_diagonal(p, 0)
        return lambda alpha, beta: (p**alpha * s**beta) @ ratings

    if name == "brw":
        to_item, back = R * _inverse(k_user)[:, None], R.T * _inverse(k_item)[:, None]
        via_items, hops = to_item @ back, [layer(each) for each in (follow, to_item, back)]

        def walk(lam: float, steps: int) -> np.ndarray:
            social = np.where(k_user > 0, lam * T.any(axis=1), 1)
            before, now = None, social[:, None] * follow
            for _ in range(steps - 2):
                if before is None:
                    returning = (1 - social)[:, None] * via_items
                else:
                    leaving = before * (1 - social)
                    returning = leaving @ hops[1] @ hops[2] if sparse else leaving @ via_items
                before, now = now, (now * social) @ hops[0] + returning
            return (now * (1 - social)) @ hops[1]

        return walk

    if name == "pd":
        first_hop = (R * _inverse(k_item)) @ R.T

        def preferential(eps: float) -> np.ndarray:
            appeal = _inverse(k_item, -eps)
            return (first_hop * _inverse(R @ appeal)) @ ratings * appeal

        return preferential

    if name == "bhc":
        summed = (R @ R.T * _inverse(k_user)) @ R
        return lambda lam: summed * _inverse(k_item, lam)

    together = R.T @ (R * _inverse(k_user)[:, None])
    return lambda lam: (ratings * _inverse(k_item, lam)) @ together * _inverse(k_item, 1 - lam)


def evaluate(score: Callable[..., np.ndarray], setting: dict[str, Any], split: Split) -> Any:
    """One whole evaluation."""
    return metrics(score(**setting), split)


def metrics(scores: np.ndarray, split: Split) -> dict[str, np.ndarray]:
    """Each metric at each length. Ties in lists fall as they may."""
    train, test = split.train, split.test
    scores = np.ascontiguousarray(scores)
    scores[train.ratings.nonzero()] = -np.inf
    tests, items = np.diff(test.indptr), scores.shape[1]
    users, owners = np.flatnonzero(tests), test.nonzero()[0]
    wanted, rising = scores[test.nonzero()], np.sort(scores, axis=1)
    below, not_above = np.empty((2, test.nnz))
    for user in users:
        own = slice(test.indptr[user], test.indptr[user + 1])
        below[own] = rising[user].searchsorted(wanted[own] * (1 - 1e-11))
        not_above[own] = rising[user].searchsorted(wanted[own] * (1 + 1e-11), "right")
    above, tied = items - not_above, not_above - below
    ranks, candidates = above + (tied + 1) / 2, items - train.user_degrees

    top = np.argpartition(scores, -LENGTHS[-1], axis=1)[:, -LENGTHS[-1] :]
    top = np.take_along_axis(top, np.argsort(-np.take_along_axis(scores, top, 1)), 1)[users]
    n, lengths = tests[users], np.array(LENGTHS)[:, None]
    chances = np.clip((lengths - above) / tied, 0, 1)
    hits = np.array([np.bincount(owners, each)[users] for each in chances])
    listed = np.array([np.bincount(top[:, :size].ravel(), minlength=items) for size in LENGTHS])
    wrong = np.bincount(owners, ranks)[users] - n * (n + 1) / 2
    slots = lengths[:, 0] * len(users)
    return {
        "precision": (hits / lengths).mean(axis=1),
        "recall": (hits / n).mean(axis=1),
        "f1": (2 * hits / (lengths + n)).mean(axis=1),
        "auc": 1 - (wrong / (n * (candidates[users] - n))).mean(),
        "ranking_score": (ranks / candidates[owners]).mean(),
        "hamming": 1 - (listed * (listed - 1)).sum(axis=1) / (slots * (len(users) - 1)),
        "novelty": listed @ train.item_degrees / slots,
        "coverage": (listed > 0).mean(axis=1),
    }
