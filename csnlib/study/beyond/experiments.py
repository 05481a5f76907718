"""The experiments of the five chapters. Each pools ``splits`` random splits."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

import csnlib as csn
from csnlib.data.network import Network
from csnlib.data.time_splits import validation_split
from csnlib.evaluation.definitions import METRICS
from csnlib.selection import controls
from csnlib.selection.statistics import paired_differences
from csnlib.study.beyond.tuned import (
    picked,
    rounds,
    tuned_scores,
    user_scores,
    validation_grid,
)
from csnlib.study.record import experiment

SOCIAL_METHODS = ("hybrid", "brw", "social-ease")
LAYERS = ("real", "half", "a tenth", "rewired", "shuffled")
PAPER_HYBRID, PAPER_WALK = "Hybrid at (2.8, 0.4)", "Biased walk at λ = 0.3"
COLD_AUTO = "Auto (untuned)"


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

    names, results, users = _usable(methods, network), [], []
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
        for name in _usable(methods, network)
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


@experiment
def social_controls(
    network: Network,
    *,
    methods: Sequence[str] = SOCIAL_METHODS,
    splits: int = 3,
    seed: int = 0,
    test_share: float = 0.2,
    length: int = 10,
) -> pd.DataFrame:
    """Precision with each social ``layer``, ``against`` none; and the real one against the fakes.

    A method keeps the setting that it picked with the real layer. With none, it is tuned afresh.
    """
    if not network.has_social:
        return pd.DataFrame()
    names, users = _usable(methods, network), []
    # Without its social layer, each of the others is a simpler method that is tuned already.
    twins = {"brw": (network, "md"), "social-ease": (network, "ease")}
    for each in rounds(splits, seed, test_share, length):
        for name in names:
            alone = twins.get(name, (replace(network, social=None, social_times=None), name))
            users.append(tuned_scores(*alone, each).assign(method=name, layer="none"))
            users.append(tuned_scores(network, name, each).assign(layer="real"))
        settings = {name: picked(network, name, each) for name in names}
        altered = (
            controls.thinned(network, 0.5, each.seed),
            controls.thinned(network, 0.1, each.seed),
            controls.rewired(network, each.seed),
            controls.shuffled(network, each.seed),
        )
        for layer, changed in zip(LAYERS[1:], altered, strict=True):
            users.append(user_scores(settings, each.split(changed), length).assign(layer=layer))
    contrasts = [(layer, "none") for layer in LAYERS] + [("real", "rewired"), ("real", "shuffled")]
    rows = pd.DataFrame(
        [(name, *contrast) for name in names for contrast in contrasts],
        columns=["method", "layer", "against"],
    )
    cases = pd.concat(users).assign(method=lambda frame: frame["method"] + frame["layer"])
    pairs = [(name + layer, name + against) for name, layer, against in rows.to_numpy()]
    return rows.join(paired_differences(cases, pairs).drop(columns=["method", "reference"]))


@experiment
def taste_dial(
    _network: Network, *, tastes: Sequence[float], splits: int = 3, seed: int = 0, length: int = 10
) -> pd.DataFrame:
    """The controls on synthetic networks, in which friends share more and more taste."""
    return pd.concat(
        social_controls(
            csn.synthetic(users=800, items_per_user=12, shared_taste=taste, seed=seed),
            methods=["social-ease"],
            splits=splits,
            seed=seed,
            length=length,
        ).assign(shared_taste=taste)
        for taste in tastes
    )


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
    names = [name for name in _usable(baselines, network) if name != "auto"]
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


@experiment
def auto_choices(
    network: Network, *, splits: int = 3, seed: int = 0, test_share: float = 0.2, length: int = 10
) -> pd.DataFrame:
    """The setting that ``auto`` picked on each split."""
    return pd.DataFrame(
        {"split": each.seed, **picked(network, "auto", each).parameters}
        for each in rounds(splits, seed, test_share, length)
    )


def _usable(methods: Sequence[str], network: Network) -> list[str]:
    from csnlib.selection.comparison import METHODS, usable

    return usable(dict.fromkeys(methods or METHODS), network)
