"""What ``auto`` picks, how far it leads, and what each of its parts is worth."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

import csnlib as csn
from csnlib.data.network import Network
from csnlib.selection.statistics import paired_differences
from csnlib.study.beyond.tuned import (
    picked,
    rounds,
    tuned_scores,
    usable_methods,
    user_scores,
)
from csnlib.study.beyond.wording import PAPER_HYBRID, PAPER_WALK
from csnlib.study.record import experiment


@experiment
def auto_choices(
    network: Network, *, splits: int = 3, seed: int = 0, test_share: float = 0.2, length: int = 10
) -> pd.DataFrame:
    """The setting that ``auto`` picked on each split."""
    return pd.DataFrame(
        {"split": each.seed, **picked(network, "auto", each).parameters}
        for each in rounds(splits, seed, test_share, length)
    )


@experiment
def auto_margins(
    network: Network,
    *,
    baselines: Sequence[str] = (),
    splits: int = 3,
    seed: int = 0,
    test_share: float = 0.2,
    length: int = 10,
) -> pd.DataFrame:
    """``auto`` against the papers' settings, and against the baseline that is best on test links.

    Intervals are not widened for being several, since that would only help to hide a loss.
    """
    names = [name for name in usable_methods(baselines, network) if name != "auto"]
    papers = {PAPER_HYBRID: csn.Hybrid(), PAPER_WALK: csn.BiasedRandomWalk()}
    papers, users = papers if network.has_social else {}, []
    for each in rounds(splits, seed, test_share, length):
        users += [tuned_scores(network, name, each) for name in ["auto", *names]]
        users += [user_scores(papers, each.split(network), length)] if papers else []
    scores = pd.concat(users)
    best = scores.groupby("method")["precision"].mean()[names].idxmax()
    pairs = [("auto", rival) for rival in [*papers, best]]
    return paired_differences(scores, pairs, ["precision", "ranking_score"], simultaneous=False)


@experiment
def auto_parts(
    network: Network, *, splits: int = 3, seed: int = 0, test_share: float = 0.2, length: int = 10
) -> pd.DataFrame:
    """``auto`` with one thing taken away and nothing tuned again, against the whole of it."""
    users = []
    for each in rounds(splits, seed, test_share, length):
        whole = picked(network, "auto", each)
        lesser = {
            "the regression": replace(whole, walk_share=1),
            "the walk": replace(whole, walk_share=0),
            "the damping": replace(whole, damping=0),
        }
        users += [
            tuned_scores(network, "auto", each),
            user_scores(lesser, each.split(network), length),
        ]
        if network.has_social:
            alone = each.split(replace(network, social=None, social_times=None))
            users.append(user_scores({"the social layer": whole}, alone, length))
    scores = pd.concat(users)
    pairs = [(name, "auto") for name in scores["method"].unique()[1:]]
    return paired_differences(scores, pairs, ["precision", "ranking_score"])
