"""Why an item is in a list: the layer and the users that gave most of its score."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from tqdm import tqdm

from csnlib.evaluation.workers import threaded
from csnlib.lanes import WIDTH, Links, compiled
from csnlib.methods.base import Fitted

NAMED_USERS = 3
COLUMNS = ["layer", "social_share", "because"]
_USERS_PER_BLOCK = 2 * WIDTH


class _Credit(NamedTuple):
    """Who gave some listed items their scores.

    Attributes:
        layers: The layer of each part.
        given: Parts × items. NaN where a part has no weight at all for the list's owner.
        most: For each item, the collectors who gave most; -1 for none.
    """

    layers: list[str]
    given: np.ndarray
    most: np.ndarray


def explain(fitted: Fitted, rows: np.ndarray, lists: np.ndarray) -> pd.DataFrame:
    """A row for each item in the lists of the users in these rows. -1 in a list is no item."""
    served = np.flatnonzero((lists >= 0).any(axis=1))
    if not len(served) or not fitted.reasons(rows[served[:1]]):
        return pd.DataFrame([("", np.nan, "")] * np.count_nonzero(lists >= 0), columns=COLUMNS)
    collectors = Links.of(fitted.network.collectors)
    blocks = np.split(served, range(_USERS_PER_BLOCK, len(served), _USERS_PER_BLOCK))
    credits = threaded(lambda block: _credit(fitted, collectors, rows[block], lists[block]), blocks)
    bar = tqdm(credits, "Reasons", len(blocks), unit="block", delay=2, leave=False, disable=None)
    (layers, *_), given, most = zip(*bar, strict=True)
    return _in_words(_Credit(layers, np.hstack(given), np.vstack(most)), fitted.network.users)


def _credit(fitted: Fitted, collectors: Links, rows: np.ndarray, lists: np.ndarray) -> _Credit:
    parts, owners, items = fitted.reasons(rows), (lists >= 0).nonzero()[0], lists[lists >= 0]
    shape = parts[0].weights.shape
    weights = tuple(np.require(part.weights, float, ["C", "W"]) for part in parts)
    counted = tuple(np.broadcast_to(part.counted, shape).copy() for part in parts)
    factors = np.array([part.item_factors[items] for part in parts], float)
    given, most = _shares(weights, counted, factors, collectors, owners, items)
    has_say = np.array([_any_weight(*part) for part in zip(weights, counted, strict=True)])
    given[~has_say[:, owners]] = np.nan
    return _Credit([part.layer for part in parts], given, most)


def _in_words(credit: _Credit, users: pd.Index) -> pd.DataFrame:
    layers, by_part = np.array(credit.layers), pd.DataFrame(credit.given.T)
    by_layer = pd.DataFrame(
        {layer: by_part.loc[:, layers == layer].sum(axis=1, min_count=1) for layer in credit.layers}
    )
    # A product of the two layers has no share to give to either.
    separate = by_layer.drop(columns=["item", "social"], errors="ignore").isna().all(axis=1)
    social = by_layer.reindex(columns=["social"])["social"].fillna(0)
    ids = users.tolist()
    because = [", ".join([ids[user] for user in row if user >= 0]) for row in credit.most.tolist()]
    columns = by_layer.idxmax(axis=1), (social / by_part.sum(axis=1)).where(separate), because
    return pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))


@compiled
def _any_weight(weights: np.ndarray, counted: np.ndarray) -> np.ndarray:
    found = np.zeros(len(weights), np.bool_)
    for owner in range(len(weights)):
        for user in range(weights.shape[1]):
            if counted[owner, user] and weights[owner, user]:
                found[owner] = True
                break
    return found


@compiled
def _shares(
    weights: tuple[np.ndarray, ...],
    counted: tuple[np.ndarray, ...],
    factors: np.ndarray,
    collectors: Links,
    owners: np.ndarray,
    items: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """What each part gave to each item, and the collectors who gave most; -1 for none."""
    given, most = np.zeros(factors.shape), np.full((len(owners), NAMED_USERS), -1)
    for entry, owner in enumerate(owners):
        item = items[entry]
        users = collectors.targets[collectors.starts[item] : collectors.starts[item + 1]]
        sizes, largest = np.zeros(len(users)), np.zeros(NAMED_USERS)
        for part in range(len(weights)):
            own, own_counted, total = weights[part][owner], counted[part][owner], 0.0
            for at, user in enumerate(users):
                share = own[user] * own_counted[user] * factors[part, entry]
                total, sizes[at] = total + share, sizes[at] + share
            given[part, entry] = total
        for at, size in enumerate(sizes):
            rising, displaced = np.int64(users[at]), False
            for place in range(NAMED_USERS if size > largest[-1] else 0):
                if displaced := displaced or size > largest[place]:
                    size, largest[place] = largest[place], size
                    rising, most[entry, place] = most[entry, place], rising
    return given, most
