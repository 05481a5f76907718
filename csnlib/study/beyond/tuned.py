"""Tuned methods on one split. These are the slow steps, and all the experiments share them."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from csnlib.data.network import Network
from csnlib.data.splits import Split
from csnlib.evaluation.definitions import METRICS
from csnlib.ranges import COUNT
from csnlib.study.record import experiment


class Round(NamedTuple):
    """One random split, and the list length at which it is judged."""

    seed: int
    test_share: float
    length: int

    def split(self, network: Network) -> Split:
        return network.split(self.test_share, self.seed)


def rounds(splits: int, seed: int, test_share: float, length: int) -> Iterator[Round]:
    """One for each of ``splits`` seeds, from ``seed`` up."""
    return (Round(seed + step, test_share, length) for step in range(COUNT.check("splits", splits)))


def usable_methods(methods: Sequence[str], network: Network) -> list[str]:
    """Those of ``methods``, by default all, that the network allows."""
    from csnlib.selection.comparison import METHODS, usable

    return usable(dict.fromkeys(methods or METHODS), network)


@experiment
def validation_grid(network: Network, method: str, round_: Round) -> pd.DataFrame:
    """Each setting that a method tries, with its metrics on the validation links."""
    from csnlib.selection.tuning import search

    trial = search(method, round_.split(network), round_.length, "precision")
    parameters = [json.dumps(each.parameters) for each in trial.tried]
    return trial.table()[["setting", "picked", *METRICS]].assign(parameters=parameters)


def picked(network: Network, method: str, round_: Round) -> Any:
    """The method at the setting that its validation links chose."""
    from csnlib.methods.registry import make_method

    grid = validation_grid(network, method, round_)
    parameters = json.loads(grid.loc[grid["picked"], "parameters"].iloc[0])
    return make_method("blend" if method == "auto" else method, **parameters)


@experiment
def tuned_scores(network: Network, method: str, round_: Round) -> pd.DataFrame:
    """Each user's metrics on the test links. Columns that start ``all_`` are over all users."""
    from csnlib.selection.comparison import final_scores

    chosen = picked(network, method, round_)
    overall, users = final_scores(chosen, round_.split(network), round_.length)
    means = {f"all_{name}": overall[name].iloc[0] for name in METRICS}
    return _by_row(users, network).assign(method=method, **means)


def user_scores(methods: dict[str, Any], split: Split, length: int) -> pd.DataFrame:
    """Each user's metrics for methods at fixed settings, under the names given."""
    from csnlib.evaluation.sweeps import evaluate

    users = evaluate(list(methods.values()), split, length, per_user=True)
    names = pd.Index(list(methods)).repeat(len(users) // len(methods))
    return _by_row(users, split.train).assign(method=names)


def _by_row(users: pd.DataFrame, network: Network) -> pd.DataFrame:
    """Shared results pass through CSV, where the ids 007 and 7 would become one."""
    kept = users[["split", "test_links", "precision", "ranking_score", "unscored"]]
    return kept.assign(user=network.users.get_indexer(users["user"]))
