"""Paper 2's walk with unequal weights on its links."""

from collections.abc import Sequence

import pandas as pd

import csnlib as csn
from csnlib.data.network import Network
from csnlib.data.time_splits import validation_split
from csnlib.selection.statistics import paired_differences
from csnlib.study.beyond.tuned import (
    rounds,
    user_scores,
)
from csnlib.study.record import experiment


@experiment
def weight_grid(
    network: Network,
    *,
    lams: Sequence[float],
    epss: Sequence[float],
    gammas: Sequence[float],
    splits: int = 3,
    seed: int = 0,
    test_share: float = 0.2,
    length: int = 10,
) -> pd.DataFrame:
    """The weighted walk on validation links. Equal weights are always among the settings."""
    social = network.has_social
    results = csn.sweep(
        csn.WeightedWalk,
        [
            validation_split(each.split(network))
            for each in rounds(splits, seed, test_share, length)
        ],
        lengths=length,
        lam=sorted(set(lams)) if social else 0,
        eps=sorted({0, *epss}),
        gamma=sorted({0, *gammas}) if social else 0,
    )
    return results[["split", "lam", "eps", "gamma", "precision"]]


@experiment
def weight_gains(
    network: Network,
    *,
    lams: Sequence[float],
    epss: Sequence[float],
    gammas: Sequence[float],
    splits: int = 3,
    seed: int = 0,
    test_share: float = 0.2,
    length: int = 10,
) -> pd.DataFrame:
    """Each kind of weight against equal weights on test links, all tuned on validation links."""
    design: dict = {"splits": splits, "seed": seed, "test_share": test_share, "length": length}
    grid = weight_grid(network, lams=lams, epss=epss, gammas=gammas, **design)
    kinds = {"equal": grid.query("eps == 0 and gamma == 0"), "item links": grid.query("gamma == 0")}
    if network.has_social:
        kinds |= {"social links": grid.query("eps == 0"), "all links": grid}
    users = []
    for each in rounds(splits, seed, test_share, length):
        walks = {}
        for kind, allowed in kinds.items():
            row = csn.best(allowed[allowed["split"] == each.seed], "precision").iloc[0]
            walks[kind] = csn.WeightedWalk(**row[["lam", "eps", "gamma"]])
        users.append(user_scores(walks, each.split(network), length))
    pairs = [(kind, "equal") for kind in list(kinds)[1:]]
    return paired_differences(pd.concat(users), pairs, ["precision", "ranking_score"])
