"""The basic properties of a network."""

import numpy as np
import pandas as pd

from csnlib.data.network import Network


def describe(network: Network) -> pd.Series:
    """Counts, densities (the papers' "sparsity"), mean degrees and reciprocity.

    Reciprocity is the share of social links whose reverse is a link too; a self-link is its own
    reverse. What concerns a missing social layer, or is a share of nothing, is NaN.
    """
    users, items = network.ratings.shape
    links = network.ratings.nnz
    social_links = mutual = self_links = without_leaders = np.nan
    if (social := network.social) is not None:
        social_links = social.nnz
        mutual = social.multiply(social.T).nnz
        self_links = int(np.count_nonzero(social.diagonal()))
        without_leaders = int(np.sum(np.diff(social.indptr) == 0))
    properties = {
        "users": users,
        "items": items,
        "links": links,
        "social_links": social_links,
        "density": _ratio(links, users * items),
        "social_density": _ratio(social_links, users * (users - 1)),
        "reciprocity": _ratio(mutual, social_links),
        "items_per_user": _ratio(links, users),
        "users_per_item": _ratio(links, items),
        "leaders_per_user": _ratio(social_links, users),
        "self_links": self_links,
        "users_without_items": int(np.sum(network.user_degrees == 0)),
        "users_without_leaders": without_leaders,
    }
    return pd.Series(properties, dtype=object, name=network.name)


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else np.nan
