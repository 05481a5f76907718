"""Users of whom few items are known, or none."""

from collections.abc import Sequence

import pandas as pd

import csnlib as csn
from csnlib.data.network import Network
from csnlib.selection import controls
from csnlib.selection.statistics import paired_differences
from csnlib.study.beyond.tuned import (
    rounds,
    user_scores,
)
from csnlib.study.beyond.wording import COLD_AUTO, PAPER_HYBRID, PAPER_WALK
from csnlib.study.record import experiment


@experiment
def cold_start(
    network: Network,
    *,
    known: Sequence[int] = (0, 1, 2, 5),
    user_share: float = 0.1,
    splits: int = 3,
    seed: int = 0,
    length: int = 10,
) -> pd.DataFrame:
    """Each method against popularity, for users of whom only ``known`` items are known."""
    methods = {"popularity": csn.Popularity(), "md": csn.MassDiffusion()}
    if network.has_social:
        methods[PAPER_HYBRID], methods["Hybrid at (0, 1)"] = csn.Hybrid(), csn.Hybrid(0, 1)
        methods[PAPER_WALK] = csn.BiasedRandomWalk()
    methods[COLD_AUTO] = csn.Blend()
    levels = sorted(set(known))
    users = pd.concat(
        user_scores(methods, split, length).assign(known=level)
        for each in rounds(splits, seed, user_share, length)
        for level, split in zip(
            levels, controls.cold_splits(network, levels, user_share, each.seed), strict=True
        )
    )
    pairs = [(name, "popularity") for name in list(methods)[1:]]
    differences = pd.concat(
        paired_differences(rows, pairs, level=1 - 0.05 / len(levels)).assign(known=level)
        for level, rows in users.groupby("known")
    )
    return differences.merge(users.groupby(["method", "known"])["unscored"].mean().reset_index())
