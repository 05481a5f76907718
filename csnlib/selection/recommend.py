"""Lists for people to read: each item with the users and the layer that put it there."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from tqdm import tqdm

from csnlib.data.network import Network
from csnlib.errors import CsnError
from csnlib.evaluation.lists import top_lists
from csnlib.methods.base import Fitted, Part
from csnlib.methods.own import as_method
from csnlib.methods.walk import BiasedRandomWalk
from csnlib.ranges import COUNT
from csnlib.selection.auto import Auto

NAMED_USERS = 3
_USERS_PER_BLOCK = 64


def recommend(
    method: Any,
    network: Network,
    users: Iterable[str] | str | None = None,
    length: int = 10,
    seed: int = 0,
    reasons: bool = True,
) -> pd.DataFrame:
    """The best new items for these users, or for all. `method=None` is `Auto`.

    The columns are user, rank, item, name (if items have names), score and method. Reasons add
    `layer`, which gave most of the score, `social_share`, and `because`, the item's collectors who
    gave most. They are empty for a model that gives only scores.

    A list ends before its first item of score 0, with a warning. A user without items, whom the
    method cannot serve, gets what their leaders and followers collected, as method "neighbours".
    """
    method = Auto() if method is None else as_method(method)
    rows, length = _rows(network, users), COUNT.check("A list length", length)
    lists = _lists(method.fit(network), rows, length, seed, reasons).assign(method=method.name)

    newcomers = np.setdiff1d(rows[network.user_degrees[rows] == 0], lists["user"])
    if len(newcomers) and network.social is not None:
        both_ways = replace(network, social=csr_array(network.social.maximum(network.social.T)))
        # A walker without items steps to a neighbour, and at lam = 0 from there to an item.
        walk = BiasedRandomWalk(lam=0, steps=2).fit(both_ways)
        served = _lists(walk, newcomers, length, seed, reasons).assign(method="neighbours")
        lists = pd.concat([lists, served])
    lists = lists.iloc[np.argsort(pd.Index(rows).get_indexer(lists["user"]), kind="stable")]

    sizes = lists["user"].value_counts().reindex(rows, fill_value=0)
    if (short := sizes < length).any():
        warnings.warn(
            f"{short.sum():,} of {len(rows):,} lists have fewer than {length} items, such as that "
            f"of user {network.users[short.idxmax()]!r}, and {(sizes == 0).sum():,} are empty: "
            "the method gives no other new item a score.",
            stacklevel=2,
        )
    lists = lists.assign(user=network.users[lists["user"]], item=network.items[lists["item"]])
    if network.item_names:
        lists.insert(3, "name", [network.item_names.get(item, "") for item in lists["item"]])
    return lists.reset_index(drop=True)


def _rows(network: Network, users: Iterable[str] | str | None) -> np.ndarray:
    if users is None:
        return np.arange(len(network.users))
    several = isinstance(users, Iterable) and not isinstance(users, str)
    ids = list(dict.fromkeys(str(user).strip() for user in (users if several else [users])))
    rows = network.users.get_indexer(ids)
    if (rows < 0).any():
        unknown = ids[rows.argmin()]
        like = get_close_matches(unknown, network.users) or network.users[:3]
        raise CsnError(f"Unknown user {unknown!r}. Known ids include {', '.join(map(repr, like))}.")
    return rows


def _lists(fitted: Fitted, rows: np.ndarray, length: int, seed: int, reasons: bool) -> pd.DataFrame:
    """Users and items are still row numbers."""
    items, scores = top_lists(fitted, fitted.network, rows, length, seed)
    # An own model's minus infinity, which rules an item out, arrives as a huge negative number.
    listed = np.logical_and.accumulate((scores > -1e299) & (scores != 0), axis=1)
    owner, place = listed.nonzero()
    lists = pd.DataFrame(
        {"user": rows[owner], "rank": place + 1, "item": items[listed], "score": scores[listed]}
    ).assign(method="")
    if not reasons:
        return lists
    ids = fitted.network.users.to_numpy()
    explained = []
    blocks = range(0, len(rows), _USERS_PER_BLOCK)
    for first in tqdm(blocks, "Reasons", unit="block", delay=2, leave=False, disable=None):
        block = slice(first, first + _USERS_PER_BLOCK)
        parts = fitted.reasons(rows[block])
        for n, (own, kept) in enumerate(zip(items[block], listed[block], strict=True)):
            used = [
                part._replace(weights=part.weights[n]) for part in parts if part.weights[n].any()
            ]
            explained += [_reason(fitted.network, ids, used, item) for item in own[kept]]
    return lists.join(pd.DataFrame(explained, columns=["layer", "social_share", "because"]))


def _reason(
    network: Network, ids: np.ndarray, parts: list[Part], item: int
) -> tuple[str, float, str]:
    if not parts:
        return "", np.nan, ""
    starts = network.collectors.indptr
    collectors = network.collectors.indices[starts[item] : starts[item + 1]]
    given = np.array([part.weights[collectors] * part.item_factors[item] for part in parts])
    by_layer: dict[str, float] = {}
    for part, total in zip(parts, given.sum(axis=1), strict=True):
        by_layer[part.layer] = by_layer.get(part.layer, 0) + total
    by_user = given.sum(axis=0)
    most = [j for j in np.argsort(-by_user, kind="stable")[:NAMED_USERS] if by_user[j] > 0]
    # A product of the two layers has no share to give to either.
    separate = by_layer.keys() <= {"item", "social"}
    share = by_layer.get("social", 0) / by_user.sum() if separate else np.nan
    return max(by_layer, key=by_layer.__getitem__), share, ", ".join(ids[collectors[most]])
