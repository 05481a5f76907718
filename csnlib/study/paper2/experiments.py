"""Paper 2's experiments. Like the paper, they pick lam on the test links."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

import csnlib as csn
from csnlib.data.network import Network
from csnlib.selection.statistics import paired_differences
from csnlib.study.foundations.experiments import random_splits
from csnlib.study.record import experiment

# At lam = 1 a walker with leaders never reaches an item, so there is nothing to measure.
LAMS = tuple(tenths / 10 for tenths in range(10))
STEPS = (2, 3, 4, 5, 6, 7)
STATED_TEST_SHARE = 0.1
SMALL_DEGREE = 10
LARGE_DEGREE = 30
BANDS = (f"up to {SMALL_DEGREE}", f"{SMALL_DEGREE + 1} to {LARGE_DEGREE}", f"over {LARGE_DEGREE}")
RIVALS = (("brw", "md"), ("brw", "ucf"))
# Controls need only say which way a difference points, so they use fewer splits.
CONTROL_SPLITS = 5


def best_lam(results: pd.DataFrame) -> float:
    """The lam with the best mean ranking score. It is above 0 if it can be: 0 is just MD."""
    scores = results.groupby("lam")["ranking_score"].mean()
    social = scores[scores.index > 0]
    return float((social if len(social) else scores).idxmin())


@experiment
def leaders_items(network: Network, *, test_share: float = 0.2, seed: int = 0) -> pd.DataFrame:
    """The shares of test links, and of all candidates, whose item a user's leader has collected."""
    if not network.has_social:
        return pd.DataFrame()
    split = network.split(test_share, seed)
    known = split.train.ratings
    held = (network.require_social() @ known) > 0
    candidates = np.prod(known.shape) - known.nnz
    shares = {
        "test_links": held.multiply(split.test).nnz / split.test.nnz,
        "candidates": (held.nnz - held.multiply(known).nnz) / candidates,
    }
    return pd.DataFrame([shares])


@experiment
def step_grid(
    network: Network,
    *,
    lams: Sequence[float] = LAMS,
    steps: Sequence[int] = STEPS,
    test_share: float = 0.2,
    seed: int = 0,
) -> pd.DataFrame:
    """Fig. 2: the ranking score for each lam and number of steps, on one split."""
    if not network.has_social:
        # At lam = 0 a walker keeps to the item layer, so that line needs no social links.
        lams = [0.0]
    grid = csn.sweep(csn.BiasedRandomWalk, network.split(test_share, seed), lam=lams, steps=steps)
    return grid[["lam", "steps", "ranking_score"]]


@experiment
def three_steps_gain(
    network: Network,
    *,
    lams: Sequence[float] = LAMS,
    steps: Sequence[int] = STEPS,
    test_share: float = 0.2,
    splits: int = 10,
    seed: int = 0,
) -> pd.DataFrame:
    """The best walk of three steps against the grid's best of any other number, on new splits."""
    if not network.has_social or 3 not in steps or len(set(steps)) < 2:
        return pd.DataFrame()
    grid = step_grid(network, lams=lams, steps=steps, test_share=test_share, seed=seed)
    ranked = grid.sort_values(["ranking_score", "lam", "steps"])
    three, other = (ranked[rows].iloc[0] for rows in (ranked["steps"] == 3, ranked["steps"] != 3))
    walks = [
        csn.BiasedRandomWalk(lam=row["lam"], steps=int(row["steps"])) for row in (three, other)
    ]
    repeats = random_splits(network, test_share, min(splits, CONTROL_SPLITS), seed + 1)
    users = csn.evaluate(walks, repeats, per_user=True)
    return paired_differences(
        users, [(3, walks[1].steps)], ["ranking_score"], by="steps", seed=seed
    )


@experiment
def method_table(
    network: Network,
    *,
    test_share: float = 0.2,
    splits: int = 10,
    seed: int = 0,
    length: int = 20,
    lams: Sequence[float] = LAMS,
) -> pd.DataFrame:
    """Fig. 3 and Tables 2–3: MD, UCF and the three-step walk at each lam, on each split."""
    walks = [csn.BiasedRandomWalk(lam=lam) for lam in lams if network.has_social]
    methods = [csn.MassDiffusion(), csn.UserCF(), *walks]
    results = csn.evaluate(
        methods, random_splits(network, test_share, splits, seed), lengths=[length]
    )
    columns = ["method", "split", "length", "lam", "ranking_score", "precision", "recall", "f1"]
    return results.reindex(columns=[*columns, "hamming"])


@experiment
def stated_table(
    network: Network,
    *,
    test_share: float = 0.2,
    splits: int = 10,
    seed: int = 0,
    length: int = 20,
    lams: Sequence[float] = LAMS,
) -> pd.DataFrame:
    """Tables 2–3 on the 90/10 splits that the paper states, with the best lam at ``test_share``."""
    if network.has_social:
        table = method_table(
            network, test_share=test_share, splits=splits, seed=seed, length=length, lams=lams
        )
        lams = [best_lam(table)]
    return method_table(
        network, test_share=STATED_TEST_SHARE, splits=splits, seed=seed, length=length, lams=lams
    )


@experiment
def user_results(
    network: Network,
    *,
    test_share: float,
    splits: int,
    seed: int,
    length: int,
    lams: Sequence[float],
) -> pd.DataFrame:
    """Each user's accuracy under MD, UCF and the best walk. Too large for the record."""
    methods = [csn.MassDiffusion(), csn.UserCF()]
    if network.has_social:
        table = method_table(
            network, test_share=test_share, splits=splits, seed=seed, length=length, lams=lams
        )
        methods.append(csn.BiasedRandomWalk(lam=best_lam(table)))
    repeats = random_splits(network, test_share, splits, seed)
    users = csn.evaluate(methods, repeats, lengths=[length], per_user=True)
    columns = ["method", "split", "degree", "test_links", "ranking_score", "precision", "recall"]
    return users[columns].assign(user=network.users.get_indexer(users["user"]))


@experiment
def walk_gains(
    network: Network,
    *,
    test_share: float = 0.2,
    splits: int = 10,
    seed: int = 0,
    length: int = 20,
    lams: Sequence[float] = LAMS,
) -> pd.DataFrame:
    """The best walk minus MD and UCF, paired: for all users, and for each band of degree."""
    if not network.has_social:
        return pd.DataFrame()
    users = user_results(
        network, test_share=test_share, splits=splits, seed=seed, length=length, lams=lams
    )
    overall = paired_differences(users, RIVALS, ["ranking_score", "precision", "recall"], seed=seed)
    gains = [overall.assign(band="all")]
    bands = pd.cut(users["degree"], [-1, SMALL_DEGREE, LARGE_DEGREE, np.inf], labels=BANDS)
    for band, members in users.groupby(bands, observed=True):
        level = 1 - 0.05 / len(BANDS)
        paired = paired_differences(members, RIVALS, ["ranking_score"], level=level, seed=seed)
        gains.append(paired.assign(band=band))
    return pd.concat(gains, ignore_index=True)


@experiment
def ranking_by_degree(
    network: Network,
    *,
    test_share: float = 0.2,
    splits: int = 10,
    seed: int = 0,
    length: int = 20,
    lams: Sequence[float] = LAMS,
) -> pd.DataFrame:
    """Fig. 5: the mean ranking score of the test links of users with each training degree."""
    users = user_results(
        network, test_share=test_share, splits=splits, seed=seed, length=length, lams=lams
    )
    return pooled_ranking(users, ["method", "degree"])


def pooled_ranking(results: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Ranking scores merged within groups. They are means over links, so links weight them."""
    weighted = results.assign(ranking_score=results["ranking_score"] * results["test_links"])
    sums = weighted.groupby(by, as_index=False)[["ranking_score", "test_links"]].sum()
    return sums.assign(ranking_score=sums["ranking_score"] / sums["test_links"])


@experiment
def training_degrees(
    network: Network, *, test_share: float = 0.2, splits: int = 10, seed: int = 0
) -> pd.DataFrame:
    """Fig. 4: how many users have each number of training links, on each split."""
    degrees = pd.concat(
        pd.DataFrame({"split": split.seed, "degree": split.train.user_degrees.astype(int)})
        for split in random_splits(network, test_share, splits, seed)
    )
    return degrees.value_counts().sort_index().reset_index(name="users")


@experiment
def reciprocity_control(
    network: Network,
    *,
    test_share: float = 0.2,
    splits: int = 10,
    seed: int = 0,
    length: int = 20,
    lams: Sequence[float] = LAMS,
) -> pd.DataFrame:
    """The diversity that the walk loses against MD, with and without mutual links."""
    if not network.has_social:
        return pd.DataFrame()
    table = method_table(
        network, test_share=test_share, splits=splits, seed=seed, length=length, lams=lams
    )
    walk = csn.BiasedRandomWalk(lam=best_lam(table))
    diffusion = table[table["method"] == "md"].set_index("split")["hamming"]
    rows = []
    for split in random_splits(network, test_share, min(splits, CONTROL_SPLITS), seed):
        for layer, social in thinned_layers(network.require_social(), split.seed).items():
            train = replace(split.train, social=social, social_times=None)
            hamming = csn.evaluate(walk, replace(split, train=train), lengths=[length])["hamming"]
            rows.append(
                csn.describe(train)[["social_links", "reciprocity"]].to_dict()
                | {"layer": layer, "split": split.seed}
                | {"loss": diffusion[split.seed] - hamming.item()}
            )
    return pd.DataFrame(rows)


def thinned_layers(social: sparse.csr_array, seed: int) -> dict[str, sparse.csr_array]:
    """Two layers of about one size: with one link left of each mutual pair, and with pairs kept.

    The second drops pairs of users at random, which leaves reciprocity as it was.
    """
    generator = np.random.default_rng(seed)
    followers, leaders = np.array(social.nonzero(), dtype=np.int64)
    pair = np.minimum(followers, leaders) * social.shape[0] + np.maximum(followers, leaders)
    order = generator.permutation(len(pair))
    pairs, first = np.unique(pair[order], return_index=True)
    kept_pairs = pairs[generator.random(len(pairs)) * len(pair) < len(pairs)]
    kept = {"one way": order[first], "thinned": np.flatnonzero(np.isin(pair, kept_pairs))}
    return {
        layer: sparse.csr_array(
            (social.data[links], (followers[links], leaders[links])), shape=social.shape
        )
        for layer, links in kept.items()
    }
