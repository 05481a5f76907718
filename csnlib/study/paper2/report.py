"""Paper 2's tables, and the sentences that read its results."""

import pandas as pd

from csnlib.study import show, style
from csnlib.study.paper2 import findings
from csnlib.study.paper2.experiments import SMALL_DEGREE
from csnlib.study.published import published_numbers
from csnlib.study.verdicts import REPRODUCED, interval

METHODS = ["md", "ucf", "brw"]


def split_name(test_share: float) -> str:
    """A split as the papers write it, such as 80/20."""
    return f"{100 - 100 * test_share:g}/{100 * test_share:g}"


def absent(results: pd.DataFrame) -> None:
    """Say, in one line, for which data sets the walk could not be run."""
    has_walk = (results["lam"] > 0).groupby(results["dataset"], sort=False).any()
    if missing := [style.label(name) for name in has_walk.index[~has_walk]]:
        show.say(
            f"The social file of {show.listed(missing)} was not at hand, so we show only what "
            "needs no social links. [The rest fills in](#datasets-missing) when the file is there."
        )


def leaders_items(shares: pd.DataFrame) -> None:
    """Read ``experiments.leaders_items``."""
    lines = [
        f"- **{style.label(row['dataset'])}.** Leaders hold {row['test_links']:.0%} of the hidden "
        f"items, and {row['candidates']:.0%} of all the items that could be recommended."
        for _, row in shares.iterrows()
    ]
    show.say("\n".join(lines) or "None of these data sets has a social layer.")


def read_curves(results: pd.DataFrame) -> None:
    """Say what the most favourable lam achieves against MD, for two metrics of Fig. 3."""
    lines = []
    for dataset, walks in results[results["lam"] > 0].groupby("dataset", sort=False):
        means = walks.groupby("lam")[["ranking_score", "precision"]].mean()
        plain = results[(results["dataset"] == dataset) & (results["method"] == "md")]
        ranking = _beside_md(means["ranking_score"].min(), plain["ranking_score"].mean())
        precision = _beside_md(means["precision"].max(), plain["precision"].mean())
        text = f"With λ above 0, the best ranking score is {ranking}."
        lines.append((dataset, f"{text} The best precision is {precision}."))
    show.say_each(lines)


def _beside_md(walk: float, md: float) -> str:
    ours, theirs = f"{walk:.4f}", f"{md:.4f}"
    return f"{ours}, level with MD's" if ours == theirs else f"{ours}, against MD's {theirs}"


def method_tables(results: dict[float, pd.DataFrame], datasets: list[str]) -> None:
    """Tables 2–3 and their like: ours at each test share, beside any published values."""
    best = {split_name(share): findings.at_best_lam(rows) for share, rows in results.items()}
    for dataset in datasets:
        _method_table(
            dataset, {name: rows[rows["dataset"] == dataset] for name, rows in best.items()}
        )


def _method_table(dataset: str, results: dict[str, pd.DataFrame]) -> None:
    first = next(iter(results.values()))
    table = pd.DataFrame(index=pd.MultiIndex.from_product([findings.METRICS, METHODS]))
    judged = {
        name: findings.table_verdicts(rows).set_index(["quantity", "case"])
        for name, rows in results.items()
    }
    published = next(iter(judged.values()))
    table["published"] = published["printed"]
    for name, rows in results.items():
        values = rows.melt("method", findings.METRICS).groupby(["variable", "method"])["value"]
        table[f"Ours, {name}"] = values.agg(_mean_and_spread)
    fits = pd.DataFrame({name: rows["verdict"] == REPRODUCED for name, rows in judged.items()})
    tested = fits[published["ours"].notna()]
    fitting = [fits.columns[row] for row in tested.to_numpy()]
    table["fits"] = pd.Series(
        ["both" if len(splits) > 1 else "".join(splits) or "none" for splits in fitting],
        tested.index,
    )
    table = (
        table.dropna(how="all").dropna(how="all", axis=1).reset_index(names=["metric", "method"])
    )
    table["metric"] = table["metric"].mask(table["metric"].duplicated(), "")
    lam = first["lam"].max()
    show.table(
        table,
        data=pd.concat(results, names=["training/test"]).reset_index(level=0),
        anchor=f"paper2-table{findings.TABLES[dataset][-1]}"
        if len(published)
        else f"walk-table-{dataset}",
        caption=f"{style.label(dataset)}, lists of {first['length'].iloc[0]}. Ours are the mean ± "
        f"standard deviation of {first['split'].nunique()} splits. "
        + ("Our walk needs the social file." if pd.isna(lam) else f"The walk has λ = {lam:g}.")
        + " The last column names the split that reproduces the entry." * bool(len(tested)),
    )


def _mean_and_spread(values: pd.Series) -> str:
    return f"{values.mean():.4f}" + (f" ± {values.std():.4f}" if len(values) > 1 else "")


def gains_table(gains: pd.DataFrame, *, by_degree: bool) -> None:
    """The walk's paired differences from MD and UCF: over all users, or in each band of degree."""
    if gains.empty:
        return
    rows = gains[(gains["band"] != "all") == by_degree]
    shown = rows.assign(
        degree=rows["band"],
        against=rows["reference"].map(style.label),
        change=rows["difference"] / rows["reference_mean"],
        difference=[interval(row, 4 if by_degree else 5) for _, row in rows.iterrows()],
    )
    columns = ["dataset", "degree" if by_degree else "metric", "against", "difference", "change"]
    show.table(
        shown[[*columns, "outcome"]].rename(columns={"outcome": "walk is"}),
        data=rows,
        formats={"change": "+.1%"},
        anchor="walk-gains-by-degree" if by_degree else "walk-gains",
        caption=f"The walk's {'ranking score' if by_degree else 'result'} minus that of each "
        "rival, with 95% intervals that hold together within a data set. A lower ranking score "
        "is better.",
    )


def reciprocity_table(control: pd.DataFrame) -> None:
    """The loss of diversity on the two thinned social layers."""
    if control.empty:
        return
    groups = control.groupby(["dataset", "layer"], sort=False, as_index=False)
    show.table(
        groups[["social_links", "reciprocity", "loss"]].mean(),
        data=control,
        formats={"social_links": ",.0f", "reciprocity": ".0%"},
        anchor="walk-reciprocity",
        caption="The loss is MD's Hamming distance minus the walk's, as a mean over "
        f"{control['split'].nunique()} splits.",
    )


def small_degree_table(degrees: dict[float, pd.DataFrame]) -> None:
    """The share of users of small degree, under each reading of the paper's sentence."""
    columns = {}
    for share, counts in degrees.items():
        for sign, below in ("<", SMALL_DEGREE), ("≤", SMALL_DEGREE + 1):
            shares = findings.small_degree_share(counts, below).groupby("dataset", sort=False)
            columns[f"{sign} {SMALL_DEGREE} at {split_name(share)}"] = shares["ours"].mean()
    ours = pd.DataFrame(columns)
    published = published_numbers(2, "Fig. 4").set_index("dataset")["published"]
    table = ours.join(published).dropna(axis=1, how="all")
    show.table(
        table,
        formats=dict.fromkeys(table, ".1%"),
        anchor="walk-small-degrees",
        caption="The share of users whose training degree is small.",
    )
    sentences = []
    for dataset, value in table.get("published", pd.Series()).dropna().items():
        nearest = (ours.loc[dataset] - value).abs().idxmin()
        sentences.append(
            f"On {style.label(dataset)} the nearest to the published {value:.1%} is degree "
            f"{nearest}, with {ours.loc[dataset, nearest]:.1%}."
        )
    if sentences:
        show.say(" ".join(sentences) + " [Discrepancy 2](#discrepancy-2) looks further.")


def gain_sizes(gains: pd.DataFrame) -> None:
    """Say how large the walk's change in ranking score against MD is, band by band."""
    lines = []
    for dataset, found in gains.groupby("dataset", sort=False):
        rows = found[(found["reference"] == "md") & (found["metric"] == "ranking_score")]
        changes = [
            (
                "not clearly different"
                if row["outcome"] == "unclear"
                else f"{abs(row['difference']) / row['reference_mean']:.1%} {row['outcome']}"
            )
            + (" over all users" if row["band"] == "all" else f" for degrees {row['band']}")
            for _, row in rows.iterrows()
        ]
        lines.append(
            f"- **{style.label(dataset)}.** Against MD's, the walk's ranking score is "
            f"{show.listed(changes)}."
        )
    show.say("\n".join(lines) or "Without a social layer there is no walk to compare.")
