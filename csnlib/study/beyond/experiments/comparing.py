"""Every method tuned alike, and what tuning on test links would add."""

from collections.abc import Sequence

import pandas as pd

import csnlib as csn
from csnlib.data.network import Network
from csnlib.data.time_splits import validation_split
from csnlib.evaluation.definitions import METRICS
from csnlib.study.beyond.tuned import (
    rounds,
    tuned_scores,
    usable_methods,
    validation_grid,
)
from csnlib.study.record import experiment


@experiment
def comparison(
    network: Network,
    *,
    methods: Sequence[str] = (),
    reference: str | None = None,
    splits: int = 3,
    seed: int = 0,
    test_share: float = 0.2,
    length: int = 10,
) -> pd.DataFrame:
    """The summary of ``csn.compare``, with the settings that each method ``tried`` and picked."""
    from csnlib.selection.comparison import summarise, tuning_notes

    names, results, users = usable_methods(methods, network), [], []
    for each in rounds(splits, seed, test_share, length):
        for name in names:
            users.append(tuned_scores(network, name, each))
            notes = tuning_notes(validation_grid(network, name, each), "precision")
            means = {metric: users[-1][f"all_{metric}"].iloc[0] for metric in METRICS}
            results.append({"method": name, **notes, **means})
    frame = pd.DataFrame(results)
    summary = summarise(
        frame, pd.concat(users), "precision", reference if reference in names else None
    )
    settings = frame.groupby("method").agg(
        tried=("tried", "max"), settings=("setting", lambda texts: "; ".join(filter(None, texts)))
    )
    return summary.join(settings, on="method")


@experiment
def frontier(
    network: Network,
    *,
    methods: Sequence[str] = (),
    splits: int = 3,
    seed: int = 0,
    test_share: float = 0.2,
    length: int = 10,
) -> pd.DataFrame:
    """Accuracy, diversity and novelty on validation links, for each setting tried on all splits."""
    grids = pd.concat(
        validation_grid(network, name, each).assign(method=name)
        for each in rounds(splits, seed, test_share, length)
        for name in usable_methods(methods, network)
    )
    settings = grids.groupby(["method", "setting"], sort=False, dropna=False)
    means = settings[["precision", "hamming", "novelty", "unscored"]].mean()
    return means[settings.size().to_numpy() == splits].reset_index()


@experiment
def flattery(
    network: Network,
    *,
    alphas: Sequence[float],
    betas: Sequence[float],
    lams: Sequence[float],
    splits: int = 3,
    seed: int = 0,
    test_share: float = 0.2,
    length: int = 10,
) -> pd.DataFrame:
    """Test precision at the setting picked on validation links, and at the one picked on test."""
    grids = {"hybrid": {"alpha": alphas, "beta": betas if network.has_social else [0]}}
    if network.has_social:
        grids["brw"] = {"lam": lams}
    rows = []
    for each in rounds(splits, seed, test_share, length):
        split = each.split(network)
        for name, grid in grids.items():
            validation, test = (
                csn.sweep(name, links, lengths=length, **grid)  # type: ignore[arg-type]
                for links in (validation_split(split), split)
            )
            honest = csn.best(validation, "precision")[list(grid)].merge(test)["precision"].iloc[0]
            rows.append((name, each.seed, len(test), honest, test["precision"].max()))
    return pd.DataFrame(rows, columns=["method", "split", "settings", "honest", "flattered"])
