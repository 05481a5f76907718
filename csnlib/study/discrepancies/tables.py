"""The discrepancies that show when the papers' tables stand beside the book's experiments."""

import pandas as pd

from csnlib.study import show
from csnlib.study.discrepancies.comparing import against_published, concerns
from csnlib.study.foundations.datasets import COUNTS
from csnlib.study.paper1.baselines import TRAINING
from csnlib.study.paper1.design import METRICS
from csnlib.study.published import PAPER_DATASETS, published_numbers
from csnlib.study.style import label
from csnlib.study.verdicts import DIFFERS, REPRODUCED, interval

WALK_METRICS = ["ranking_score", "precision", "recall", "f1", "hamming"]


def _baselines(results: pd.DataFrame, reading: str) -> pd.DataFrame:
    """MD and UCF against paper 2. They have no parameter, so tuning can hide nothing."""
    rows = results[results["method"].isin(["md", "ucf"])].rename(columns={"method": "case"})
    ours = rows.melt(["dataset", "case", "length", "split"], WALK_METRICS, "quantity", "ours")
    return against_published(2, ours.assign(reading=reading), by="reading")


def _side_by_side(rows: pd.DataFrame, anchor: str, caption: str) -> None:
    named = rows.rename(columns={"case": "method", "quantity": "metric"})
    index = ["dataset", "method", "metric", "printed"]
    table = named.pivot_table("ours", index, "reading", sort=False).reset_index()
    show.table(
        table.rename(columns={"printed": "published"}), data=rows, anchor=anchor, caption=caption
    )


def _nearer(rows: pd.DataFrame, reading: str) -> str:
    """In how many of the numbers this reading comes nearest."""
    by_gap = rows.loc[(rows["ours"] - rows["published"]).abs().sort_values().index]
    nearest = by_gap.drop_duplicates(["dataset", "case", "quantity"])
    return f"{(nearest['reading'] == reading).sum()} of {len(nearest)}"


def split_share(stated: pd.DataFrame, other: pd.DataFrame) -> None:
    rows = pd.concat([_baselines(stated, "90/10"), _baselines(other, "80/20")], ignore_index=True)
    if not concerns(rows):
        return
    caption = f"MD in paper 2, and our mean over {rows['splits'].max()} splits of each kind."
    _side_by_side(rows[rows["case"] == "md"], "split-share", caption)
    far = (rows["verdict"] == DIFFERS).groupby(rows["reading"]).sum()
    show.say(
        f"Over MD and UCF, 80/20 is nearer in {_nearer(rows, '80/20')} published numbers. By the "
        f"[scorecard's rule](#scorecard-rules), the count of numbers that differ is "
        f"{far['90/10']} at 90/10 and {far['80/20']} at 80/20."
        + (" **The numbers are those of 80/20.**" if far["80/20"] < far["90/10"] / 2 else "")
    )


def ucf_recall(results: pd.DataFrame) -> None:
    rows = _baselines(results, "ours")
    if not concerns(rows.query("dataset == 'friendfeed'") if len(rows) else rows):
        return
    ucf = rows.query("dataset == 'friendfeed' and case == 'ucf'").set_index("quantity")
    _side_by_side(ucf.reset_index(), "ucf-recall", "UCF on FriendFeed, at 80/20.")
    gaps, recall = (ucf["published"] / ucf["ours"] - 1).abs(), ucf.loc["recall"]
    neighbour = published_numbers(2, "Table 2").query("case == 'ucf' and quantity == 'recall'")
    show.say(
        f"The published recall is {gaps['recall']:.0%} away from ours. The row's other entries are "
        f"within {gaps.drop('recall').max():.1%}. The same cell of the Epinions table holds "
        f"{neighbour['printed'].item()}, against {recall['printed']} here."
        + (
            " A value copied from the wrong table is the likely cause."
            if recall["verdict"] == DIFFERS
            else ""
        )
    )


def counts(statistics: pd.DataFrame) -> None:
    table = statistics.melt("dataset", COUNTS, "quantity", "ours")
    for paper in 1, 2:
        printed = published_numbers(paper, "Table 1")[["dataset", "quantity", "published"]]
        table = table.merge(printed.rename(columns={"published": f"Paper {paper}"}))
    if not concerns(table):
        return
    table = table.assign(quantity=table["quantity"].str.replace("_", " ")).sort_values(
        "dataset", kind="stable"
    )
    show.table(table, anchor="counts", caption="Both papers' Table 1, and our counts of the files.")
    sentences = [
        f"On {label(row['dataset'])}, paper {paper} has {row[f'Paper {paper}']:,.0f} "
        f"{row['quantity']} where we count {row['ours']:,.0f}."
        for _, row in table.dropna(subset="ours").iterrows()
        for paper in (1, 2)
        if row[f"Paper {paper}"] != row["ours"]
    ]
    if table["ours"].isna().any():
        sentences.append(
            "FriendFeed's social file is not at hand. Users who appear only there could account "
            "for the papers' difference."
        )
    show.say(" ".join(sentences) or "Every count agrees.")


def least_degree(degrees: pd.DataFrame) -> None:
    stated = published_numbers(1, "Section 2.1").set_index(["dataset", "quantity"])["published"]
    sides = {"Items of a user": "least_user_degree", "Users of an item": "least_item_degree"}
    rows = []
    for (dataset, kind), group in degrees.groupby(["dataset", "kind"]):
        if (least := stated.get((dataset, sides.get(kind)))) is not None:
            below = group.loc[group["degree"] < least, "nodes"].sum() / group["nodes"].sum()
            rows.append((dataset, kind, least, group["degree"].min(), below))
    table = pd.DataFrame(rows, columns=["dataset", "degree", "stated", "found", "share below"])
    if not concerns(table):
        return
    caption = "The smallest degrees: as paper 1 states them, and in the files."
    show.table(table, formats={"share below": ".1%"}, anchor="least-degree", caption=caption)
    sentences = [
        f"On {label(dataset)}, {below:.1%} of {'users' if kind.endswith('user') else 'items'} fall "
        f"below the stated {least:g}, and the smallest degree is {found}."
        for dataset, kind, least, found, below in rows
        if below
    ]
    show.say(" ".join(sentences) or "Every stated minimum holds.")


def hhp_peak(curves: pd.DataFrame, peaks: pd.DataFrame) -> None:
    hhp = curves[(curves["method"] == "hhp") & curves["dataset"].isin(PAPER_DATASETS)]
    if not concerns(hhp):
        return
    table = hhp.rename(columns={"parameter": "lam"}).pivot(
        index="lam", columns="dataset", values="auc"
    )
    show.table(table, anchor="hhp-peak", caption="The exact AUC of HHP, on one split.")
    sentences = [
        f"On {label(row['dataset'])} the peak is at λ = {row['peak']:g}. On further splits, its "
        f"lead over λ = {row['end']:g} is {interval(row)}."
        for _, row in peaks.query("method == 'hhp' and dataset in @PAPER_DATASETS").iterrows()
    ]
    show.say("\n".join(f"- {sentence}" for sentence in sentences))


def training_links(results: pd.DataFrame) -> None:
    cases = ["dataset", "method", "training", "split"]
    # Without AUC, which is off for a reason of its own.
    ours = results.melt(
        cases, [metric for metric in METRICS if metric != "auc"], "quantity", "ours"
    )
    ours = ours.assign(case=ours["method"], reading="Trained on " + ours["training"])
    rows = against_published(1, ours, by="reading")
    if not concerns(rows):
        return
    caption = f"Paper 1's Tables 3–4, and our means over {rows['splits'].max()} splits."
    _side_by_side(rows, "training-links", caption)
    stated, refitted = (f"Trained on {share}" for share in TRAINING)
    lines = []
    for (dataset, case), group in rows.groupby(["dataset", "case"], sort=False):
        fits = (group["verdict"] == REPRODUCED).groupby(group["reading"]).sum()
        lines.append(
            f"- **{label(dataset)}, {label(case)}.** Training on 90% is nearer in "
            f"{_nearer(group, refitted)} metrics. It reproduces {fits[refitted] or 'none'}, and "
            f"training on 80% reproduces {fits[stated] or 'none'}."
        )
    md = rows[rows["case"] == "md"]
    gaps = (md["ours"] / md["published"] - 1).abs().groupby(md["reading"]).mean()
    if gaps[refitted] < gaps[stated] / 2:
        lines.append("\n**MD's published rows look like those of training on 90%.**")
    show.say("\n".join(lines))
