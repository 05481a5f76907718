"""Paper 2's numbers and claims, judged from the results of its experiments."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from csnlib.study import show, style
from csnlib.study.paper2.experiments import BANDS, SMALL_DEGREE, STATED_TEST_SHARE, best_lam
from csnlib.study.published import published_numbers
from csnlib.study.verdicts import (
    DIFFERS,
    NOT_TESTABLE,
    REPRODUCED,
    Finding,
    beats,
    holds,
    interval,
    number_verdicts,
)

ACCURACY = ["ranking_score", "precision", "recall", "f1"]
METRICS = [*ACCURACY, "hamming"]
TABLES = {"epinions": "Table 2", "friendfeed": "Table 3"}
# "About the same lam" is taken to mean this far apart at most; twice as far is close.
SAME_LAM = 0.1


def at_best_lam(results: pd.DataFrame) -> pd.DataFrame:
    """The rows of ``method_table`` for MD, UCF and each data set's best walk."""
    walks = results.dropna(subset="lam")
    best = {dataset: best_lam(rows) for dataset, rows in walks.groupby("dataset")}
    return results[results["lam"].isna() | (results["lam"] == results["dataset"].map(best))]


def table_numbers(results: pd.DataFrame) -> pd.DataFrame:
    """Our entries for Tables 2–3, in the form that ``number_verdicts`` takes."""
    ours = at_best_lam(results).rename(columns={"method": "case"})
    ours = ours.melt(["dataset", "case", "length", "split"], METRICS, "quantity", "ours")
    return ours.assign(source=ours["dataset"].map(TABLES)).dropna(subset="source")


def table_verdicts(results: pd.DataFrame) -> pd.DataFrame:
    """Tables 2–3 beside ours, for the data sets and the list length in ``results``."""
    published = published_numbers(2).merge(results[["dataset", "length"]].drop_duplicates())
    return number_verdicts(published, table_numbers(results))


def small_degree_share(degrees: pd.DataFrame, below: int = SMALL_DEGREE) -> pd.DataFrame:
    """The share of users with fewer than ``below`` training links, on each split."""
    counted = degrees.assign(small=degrees["users"].where(degrees["degree"] < below, 0))
    sums = counted.groupby(["dataset", "split"], sort=False)[["small", "users"]].sum()
    return (sums["small"] / sums["users"]).reset_index(name="ours")


def stated_split(
    stated: pd.DataFrame, other: pd.DataFrame, other_share: float
) -> Iterator[Finding]:
    """Do the tables fit the split that the paper states, or another?"""
    others = table_verdicts(other).dropna(subset="ours")
    for dataset, rows in table_verdicts(stated).dropna(subset="ours").groupby("dataset"):
        fits = (rows["verdict"] == REPRODUCED).sum()
        rival = (others[others["dataset"] == dataset]["verdict"] == REPRODUCED).sum()
        evidence = (
            f"Of the {len(rows)} entries that we can test, we reproduce {fits} with 10% held out"
            + f", and {rival} with {100 * other_share:g}%" * (other_share != STATED_TEST_SHARE)
            + "."
        )
        verdict = holds(fits == len(rows), nearly=(rows["verdict"] != DIFFERS).all())
        yield Finding("stated-split", dataset, verdict, evidence)


def three_steps(gains: pd.DataFrame) -> Iterator[Finding]:
    """Does the best walk of three steps beat the best of any other number?"""
    for dataset, rows in gains.groupby("dataset", sort=False):
        row = rows.iloc[0]
        evidence = (
            f"The ranking score is {row['mean']:.4f} after three steps and "
            f"{row['reference_mean']:.4f} after {row['reference']:.0f}, the best other number: "
            f"a difference of {interval(row)}."
        )
        yield Finding("three-steps", dataset, beats(rows), evidence)


def step_patterns(grid: pd.DataFrame) -> Iterator[Finding]:
    """Does the ranking score zigzag, and worsen, as steps are added? Judged at the best lam."""
    for dataset, rows in grid[grid["lam"].between(0, 1, "neither")].groupby("dataset", sort=False):
        scores = rows.pivot(index="steps", columns="lam", values="ranking_score")
        lam = scores.min().idxmin()
        if len(scores) < 4 or (np.diff(scores.index) != 1).any():
            for claim in "alternation", "longer-is-worse":
                yield Finding(claim, dataset, NOT_TESTABLE, "Needs four step counts in a row.")
            continue
        moves = scores.diff()
        patterns = {
            "alternation": ("turns at every step", (moves * moves.shift()).iloc[2:] < 0),
            "longer-is-worse": (
                "gets worse with every two steps",
                scores.loc[3:].diff(2).iloc[2:] > 0,
            ),
        }
        for claim, (words, steps) in patterns.items():
            found = steps.all()
            count = "all" if found.all() else f"{found.sum() or 'none'} of the"
            evidence = f"The score {words} for {count} {len(found)} values of λ between 0 and 1."
            if found.any() and not found.all():
                answer = "does" if found[lam] else "does not"
                evidence += f" At the best of the {len(found)}, λ = {lam:g}, it {answer}."
            yield Finding(claim, dataset, holds(found[lam], nearly=found.any()), evidence)


def one_optimum(results: pd.DataFrame) -> Iterator[Finding]:
    """Are the accuracy metrics best at about the same lam?"""
    for dataset, rows in results.dropna(subset="lam").groupby("dataset", sort=False):
        means = rows.groupby("lam")[ACCURACY].mean()
        best = means.assign(ranking_score=-means["ranking_score"]).idxmax()
        span = round(best.max() - best.min(), 9)
        words = ["the ranking score", "precision", "recall", "F"]
        places = [f"{lam:g} for {word}" for word, lam in zip(words, best, strict=True)]
        verdict = holds(span <= SAME_LAM, nearly=span <= 2 * SAME_LAM)
        verdict = verdict if len(means) > 1 else NOT_TESTABLE
        yield Finding("one-optimum", dataset, verdict, f"The best λ is {show.listed(places)}.")


def accuracy(gains: pd.DataFrame) -> Iterator[Finding]:
    """Does the walk beat both MD and UCF, over all users?"""
    yield from _beats_both(gains, "best-ranking", "all", "ranking_score")
    yield from _beats_both(gains, "best-precision", "all", "precision")


def degree_effects(gains: pd.DataFrame) -> Iterator[Finding]:
    """Does it beat them for users of small degree, and of large degree?"""
    yield from _beats_both(gains, "small-degree", BANDS[0], "ranking_score")
    yield from _beats_both(gains, "large-degree", BANDS[-1], "ranking_score")


def _beats_both(gains: pd.DataFrame, claim: str, band: str, metric: str) -> Iterator[Finding]:
    for dataset, found in gains.groupby("dataset", sort=False):
        rows = found[(found["band"] == band) & (found["metric"] == metric)]
        if rows.empty:
            yield Finding(claim, dataset, NOT_TESTABLE, f"No tested user has a degree {band}.")
            continue
        who = "The" if band == "all" else f"For users of degree {band}, the"
        against = ", and ".join(_against(row) for _, row in rows.iterrows())
        evidence = f"{who} walk's {style.label(metric).lower()} is {against}."
        yield Finding(claim, dataset, beats(rows), evidence)


def _against(row: pd.Series) -> str:
    """A paired difference in words, as a share of the rival's value."""
    rival = f"{style.label(row['reference'])}'s"
    unclear = f"not clearly different from {rival}"
    if row["reference_mean"] == 0:
        return f"{unclear if row['outcome'] == 'unclear' else f'above {rival}'}, which is 0"
    shares = row[["difference", "low", "high"]] / row["reference_mean"]
    if row["outcome"] == "unclear":
        ends = " to ".join(style.number(end, "+.1%") for end in shares[["low", "high"]].dropna())
        return f"{unclear} ({ends})" if ends else unclear
    low, high = sorted(shares[["low", "high"]].abs())
    return (
        f"{abs(shares['difference']):.1%} {row['outcome']} than {rival} ({low:.1%} to {high:.1%})"
    )


def diversity(results: pd.DataFrame, control: pd.DataFrame) -> Iterator[Finding]:
    """Is the walk less diverse than MD, and does that loss go when mutual links do?"""
    for dataset, layers in control.groupby("dataset", sort=False):
        rows = at_best_lam(results[results["dataset"] == dataset])
        hamming = rows.pivot(index="split", columns="method", values="hamming")
        loss = _over_splits(hamming["md"] - hamming["brw"])
        evidence = f"MD's Hamming distance minus the walk's is {interval(loss)}."
        verdict = holds(loss["low"] > 0, nearly=loss["difference"] > 0)
        yield Finding("lower-diversity", dataset, verdict, evidence)

        losses = layers.pivot(index="split", columns="layer", values="loss")
        cure = _over_splits(losses["thinned"] - losses["one way"])
        thinned, one_way = losses[["thinned", "one way"]].mean()
        evidence = (
            f"With mutual links made one-way the loss is {one_way:.4f}. With as many links "
            f"dropped and reciprocity kept it is {thinned:.4f}."
        )
        matters = loss["low"] > 0 and thinned > 0 and cure["low"] > 0
        verdict = holds(
            matters and one_way < thinned / 2, nearly=matters and one_way < 0.75 * thinned
        )
        yield Finding("reciprocity", dataset, verdict, evidence)


def _over_splits(differences: pd.Series) -> pd.Series:
    """A paired t interval over splits, for a metric that has no value for each user."""
    mean, margin = differences.mean(), stdtrit(len(differences) - 1, 0.975) * differences.sem()
    return pd.Series({"difference": mean, "low": mean - margin, "high": mean + margin})
