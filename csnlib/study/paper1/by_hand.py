"""Small labelled tables, for checking a calculation by hand on a network of a few users."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from csnlib.data.network import Network
from csnlib.errors import unknown_name
from csnlib.methods.similarities import preference, social_similarity
from csnlib.study import show


def _row(network: Network, user: str) -> np.ndarray:
    if user not in network.users:
        raise unknown_name("user", user, list(network.users))
    return network.users.get_indexer([user])


def similarity_to(network: Network, user: str, measure: str, **options: Any) -> pd.Series:
    """One user's ``preference``, ``rwr``, ``lin`` or ``lout`` similarity to each of the others."""
    row = _row(network, user)
    if measure == "preference":
        block = preference(network, row)
    else:
        block = social_similarity(network, row, measure, **options)
    return pd.Series(block[0], network.users).drop(user)


def candidate_scores(network: Network, user: str, methods: Mapping[str, Any]) -> pd.DataFrame:
    """A row for each named method, with its score for each item that the user has not collected."""
    row = _row(network, user)
    scores = {name: method.fit(network).scores(row)[0] for name, method in methods.items()}
    return pd.DataFrame(scores, network.items)[network.ratings[row].toarray()[0] == 0].T


def show_scores(scores: pd.DataFrame, anchor: str, caption: str) -> None:
    """Show such a table with four decimals throughout, in a column of zeros too."""
    show.table(scores, anchor=anchor, caption=caption, formats=dict.fromkeys(scores, ".4f"))
