"""Tables 2–4, ours beside the published values, and the table of claims."""

import pandas as pd

from csnlib.study import show, style
from csnlib.study.paper1 import scorecard
from csnlib.study.paper1.claims import setting
from csnlib.study.paper1.design import METRICS, NO_SOCIAL, SETTING, SIMILARITIES
from csnlib.study.paper1.grids import table_optima
from csnlib.study.paper1.readings import absence, span, tally
from csnlib.study.published import published_numbers
from csnlib.study.record import Sources, names
from csnlib.study.verdicts import NOT_TESTABLE, Finding, claim_verdicts, in_words, number_verdicts

CELL = ["dataset", "social", "length", "metric"]
# Long cells would push a table off the page.
SHORT = {NOT_TESTABLE: "not testable", "hamming": "Hamming"}
THREE_WAY_TABLES = {"epinions": "paper1-table3", "friendfeed": "paper1-table4"}


def _spread(mean: float, deviation: float) -> str | None:
    if pd.isna(mean):
        return None
    return f"{mean:.4f}" + ("" if pd.isna(deviation) else f" ± {deviation:.4f}")


def _spreads(frame: pd.DataFrame, mean: str = "ours", deviation: str = "deviation") -> pd.Series:
    return frame[mean].combine(frame[deviation], _spread)


def published_verdicts(repeats: pd.DataFrame, *sources: str) -> pd.DataFrame:
    """The numbers in some of the paper's tables or sections, judged at their own settings."""
    published = published_numbers(1)
    published = published[
        published["source"].isin(sources)
        & published["dataset"].isin(repeats["dataset"])
        & published["length"].isin([0, *repeats["length"]])
    ]
    verdicts = number_verdicts(published, scorecard.at_published_settings(repeats))
    return verdicts.rename(columns={"quantity": "metric"})


def optima_beside_published(grid: pd.DataFrame, repeats: pd.DataFrame) -> pd.DataFrame:
    """Table 2 as numbers: the published cell, ours at its setting, and our own optimum."""
    runs = repeats.melt(["dataset", *SETTING, "length"], list(METRICS), "metric", "best")
    best = table_optima(grid).merge(runs).groupby([*CELL, "alpha", "beta"])["best"]
    best = best.agg(best="mean", best_deviation="std").reset_index()
    best = best.rename(columns={"alpha": "best_alpha", "beta": "best_beta"})
    best["length"] = best["length"].where(best["metric"] != "auc", 0)
    published = published_verdicts(repeats, "Table 2")[
        [*CELL, "published", "alpha", "beta", "ours", "deviation", "verdict"]
    ]
    order = {name: n for n, name in enumerate([*SIMILARITIES, NO_SOCIAL, *METRICS])}
    return published.merge(best, how="outer", on=CELL).sort_values(
        CELL[1:],
        key=lambda part: part.replace(0, 10**9) if part.name == "length" else part.map(order),
    )


def table2(grid: pd.DataFrame, repeats: pd.DataFrame, length: int) -> None:
    """Show Table 2 for each data set. Other list lengths are folded away."""
    numbers = optima_beside_published(grid, repeats)
    for dataset in grid["dataset"].unique():
        rows, name = numbers[numbers["dataset"] == dataset], style.label(dataset)
        show.say(f"**{name}.** {_table2_reading(rows, dataset)}")
        lengths = rows["length"].replace(0, length)
        for shown in sorted(set(lengths), key=lambda other: (other != length, other)):
            main = shown == length
            show.table(
                _table2_cells(rows[lengths == shown]),
                anchor=f"paper1-table2-{dataset}" + ("" if main else f"-{shown}"),
                caption=f"Optima and their (α, β) on {name}, at L = {shown}. Ours are means over "
                f"{repeats['split'].nunique()} further splits, ± their standard deviation.",
                data=rows if main else rows[lengths == shown],
                fold=None if main else f"{name} at L = {shown}",
            )


def _table2_reading(rows: pd.DataFrame, dataset: str) -> str:
    if rows["verdict"].isna().all():
        return "There is nothing published to compare with."
    auc = rows["metric"] == "auc"
    lists = rows.loc[~auc, "verdict"].dropna()
    line = (
        f"At our list lengths, the paper gives {len(lists)} values of precision, recall and F. "
        + tally(lists, dataset)
    )
    gaps = (rows["ours"] - rows["published"])[auc].dropna()
    if gaps.empty:
        return line
    return f"{line} Our AUC minus the published one {span(gaps, '+.3f')}."


def _table2_cells(rows: pd.DataFrame) -> pd.DataFrame:
    def at(value: str, prefix: str = "") -> list[str | None]:
        parts = rows[[value, f"{prefix}alpha", f"{prefix}beta"]].to_numpy()
        return [None if pd.isna(x) else f"{x:.4f} ({a:g}, {b:g})" for x, a, b in parts]

    cells = rows[["social", "metric"]].replace({"social": {NO_SOCIAL: "β = 0"}})
    if rows["published"].notna().any():
        cells["Published"] = at("published")
        cells["Ours at that setting"] = _spreads(rows)
        cells["Verdict"] = rows["verdict"].replace(SHORT)
        cells["Our optimum"] = at("best", "best_")
    else:
        cells["Our optimum"] = _spreads(rows, "best", "best_deviation")
        cells["(α, β)"] = [f"({a:g}, {b:g})" for a, b in rows[["best_alpha", "best_beta"]].values]
    return cells


def published_diversity(repeats: pd.DataFrame) -> None:
    """Show the Hamming distances in the paper's prose, if any belong to these data."""
    rows = published_verdicts(repeats, "Fig. 6", "Section 3.1")
    if rows.empty:
        return
    cells = pd.DataFrame(
        {
            "dataset": rows["dataset"],
            "Case": [style.label(row["case"]) + f" {setting(row)}" for _, row in rows.iterrows()],
            "Published": rows["published"],
            "Ours": _spreads(rows),
            "Verdict": rows["verdict"],
        }
    )
    cells["Case"] = [case[0].upper() + case[1:] for case in cells["Case"]]
    show.table(
        cells.sort_values("dataset", kind="stable"),
        anchor="paper1-diversity",
        caption="The Hamming distances in the paper's prose, and ours at the same (α, β). On "
        "Epinions, RWR (5, 5) and social similarity alone were used to infer c and the direction "
        "of RWR, so their agreement is no independent evidence.",
        data=rows,
    )


def three_way_tables(results: pd.DataFrame) -> None:
    """Show Table 3, Table 4 or their like for each data set."""
    published = published_numbers(1).query("source in ('Table 3', 'Table 4')")
    verdicts = number_verdicts(published, scorecard.in_three_way_tables(results))
    for dataset, runs in results.groupby("dataset", sort=False):
        length = runs["length"].iloc[0]
        long = runs.melt(["training", "method"], list(METRICS), "metric")
        summary = long.groupby(["method", "metric", "training"])["value"].agg(["mean", "std"])
        ours = _spreads(summary, "mean", "std").unstack("training")
        theirs = verdicts[(verdicts["dataset"] == dataset) & verdicts["length"].isin([0, length])]
        theirs = theirs.set_index(["case", "quantity"])
        methods = ["md", "hybrid"] if len(theirs) else runs["method"].unique()
        cells = pd.DataFrame(
            index=pd.MultiIndex.from_product([METRICS, methods], names=["metric", "method"])
        ).swaplevel()
        if len(theirs):
            cells["Published"] = theirs["published"]
        cells["Trained on 80%"] = ours["80%"]
        if len(theirs):
            cells["Verdict"] = theirs["verdict"].replace(SHORT)
        cells["Refitted on 90%"] = ours["90%"]
        tuned = runs.dropna(subset="alpha").drop_duplicates("split")
        reading = absence(dataset, tuned) or _chosen_settings(tuned)
        show.say(f"**{style.label(dataset)}.** {reading}")
        show.table(
            cells.swaplevel().rename(index=SHORT),
            anchor=THREE_WAY_TABLES.get(dataset, f"paper1-three-way-{dataset}"),
            caption=f"{style.label(dataset)}: MD and the RWR hybrid at L = {length}, as mean ± "
            f"standard deviation over {runs['split'].nunique()} splits of 80/10/10.",
            data=runs,
        )


def _chosen_settings(tuned: pd.DataFrame) -> str:
    counts = tuned.apply(setting, axis=1).value_counts()
    choices = [f"{place} on {n} split{'s' * (n > 1)}" for place, n in counts.items()]
    return f"The validation links chose {show.listed(choices)}."


def claims_table(sources: Sources, findings: list[Finding]) -> pd.DataFrame:
    """Show each claim's verdict on each data set, and return the verdicts behind it."""
    verdicts = claim_verdicts(1, findings, names(sources))
    cells = verdicts.drop_duplicates("claim").set_index("claim")[["statement"]]
    for dataset, rows in verdicts.groupby("dataset", sort=False):
        words = rows.set_index("claim")["verdict"].apply(in_words, args=(dataset,))
        cells[dataset] = words.replace(SHORT)
    show.table(
        cells.rename(columns={"statement": "Claim"}).reset_index(drop=True),
        anchor="paper1-claims",
        caption="Paper 1's claims in our words, and what became of them. The download has the "
        "evidence for each.",
        data=verdicts,
    )
    return verdicts
