"""The discrepancies that show when the papers' tables stand beside the book's experiments."""

import pandas as pd

from csnlib.study import show
from csnlib.study.discrepancies.comparing import against_published, concerns
from csnlib.study.foundations.datasets import COUNTS
from csnlib.study.paper1.design import METRICS
from csnlib.study.paper2.findings import table_verdicts
from csnlib.study.published import published_numbers
from csnlib.study.style import label
from csnlib.study.verdicts import DIFFERS, REPRODUCED, interval
from csnlib.study.wording import count, say_for_each


def _baselines(results: pd.DataFrame) -> pd.DataFrame:
    """MD and UCF against paper 2. They have no parameter, so tuning can hide nothing."""
    return table_verdicts(results).dropna(subset="ours").query("case != 'brw'")


def _side_by_side(rows: pd.DataFrame, leading: list[str], anchor: str, caption: str) -> None:
    named = rows.rename(columns={"case": "method", "quantity": "metric"})
    table = named.pivot_table("ours", [*leading, "metric", "printed"], "reading", sort=False)
    table = table.rename_axis(index={"printed": "published"})
    show.table(table, data=rows, anchor=anchor, caption=caption)


def _nearer(rows: pd.DataFrame, reading: str) -> str:
    """In how many of the numbers this reading comes nearest."""
    by_gap = rows.loc[(rows["ours"] - rows["published"]).abs().sort_values().index]
    nearest = by_gap.drop_duplicates(["dataset", "case", "quantity"])
    return count(sum(nearest["reading"] == reading), len(nearest))


def split_share(stated: pd.DataFrame, other: pd.DataFrame) -> None:
    if not concerns(stated):
        return
    readings = {"90/10": _baselines(stated), "80/20": _baselines(other)}
    rows = pd.concat(readings, names=["reading"]).reset_index("reading").reset_index(drop=True)
    caption = f"MD in paper 2, and our mean over {rows['splits'].max()} splits of each kind."
    _side_by_side(rows[rows["case"] == "md"], ["dataset"], "split-share", caption)
    far = {name: sum(found["verdict"] == DIFFERS) for name, found in readings.items()}
    show.say(
        f"Counting UCF's rows too, 80/20 is nearer for {_nearer(rows, '80/20')} published numbers. "
        f"By [the scorecard's rule](#scorecard-rules), 90/10 misses {far['90/10']} of them, and "
        f"80/20 misses {far['80/20']}."
        + (" **The numbers are those of 80/20.**" if far["80/20"] < far["90/10"] / 2 else "")
    )


def ucf_recall(results: pd.DataFrame) -> None:
    if not concerns(results):
        return
    rows = _baselines(results).query("dataset == 'friendfeed' and case == 'ucf'")
    if not concerns(rows):
        return
    _side_by_side(rows.assign(reading="ours"), [], "ucf-recall", "UCF on FriendFeed, at 80/20.")
    ucf = rows.set_index("quantity")
    gaps, recall = (ucf["published"] / ucf["ours"] - 1).abs(), ucf.loc["recall"]
    neighbour = published_numbers(2, "Table 2").query("case == 'ucf' and quantity == 'recall'")
    cause = " **A value copied from the wrong table is the likely cause.**"
    show.say(
        f"The published recall is {gaps['recall']:.0%} away from ours. The other entries are "
        f"within {gaps.drop('recall').max():.1%}. The same cell of the Epinions table holds "
        f"{neighbour['printed'].item()}, against {recall['printed']} here."
        + (cause if recall["verdict"] == DIFFERS else "")
    )


def counts(statistics: pd.DataFrame) -> None:
    table = statistics.melt("dataset", COUNTS, "quantity", "ours")
    for paper in 1, 2:
        printed = published_numbers(paper, "Table 1")[["dataset", "quantity", "published"]]
        table = table.merge(printed.rename(columns={"published": f"Paper {paper}"}))
    if not concerns(table):
        return
    table = table.sort_values("dataset", kind="stable").replace("social_links", "social links")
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
            "We have [no social file](#datasets-missing) for FriendFeed. Users who appear only "
            "there could account for paper 1's larger count."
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
    if not concerns(curves):
        return
    hhp = curves[curves["method"] == "hhp"]
    table = hhp.pivot_table("auc", "parameter", "dataset").rename_axis("lam")
    show.table(table, anchor="hhp-peak", caption="The exact AUC of HHP, on one split.")
    sentence = "The peak is at λ = {peak:g}. On further splits, its lead over λ = {end:g} is {0}."
    say_for_each(
        peaks.query("method == 'hhp'"),
        lambda rows: sentence.format(interval(rows.iloc[0]), **rows.iloc[0]),
    )


def training_links(results: pd.DataFrame) -> None:
    if not concerns(results):
        return
    # Without AUC, which is off for a reason of its own.
    metrics = [metric for metric in METRICS if metric != "auc"]
    ours = results.melt(["dataset", "method", "training", "split"], metrics, "quantity", "ours")
    rows = against_published(1, ours.rename(columns={"method": "case", "training": "reading"}))
    caption = (
        f"Paper 1's Tables 3–4, and our means over {rows['splits'].max()} splits, by the share of "
        "links trained on."
    )
    names = rows["dataset"].map(label) + ", " + rows["case"].map(label)
    _side_by_side(rows.assign(row=names), ["row"], "training-links", caption)

    def read(found: pd.DataFrame) -> str:
        sentences = []
        for case, own in found.groupby("case", sort=False):
            fits = (own["verdict"] == REPRODUCED).groupby(own["reading"]).sum()
            sentences.append(
                f"For {'MD' if case == 'md' else 'the hybrid'}, 90% is nearer in "
                f"{_nearer(own, '90%')} metrics. It reproduces {fits['90%'] or 'none'}, and 80% "
                f"reproduces {fits['80%'] or 'none'}."
            )
        return " ".join(sentences)

    say_for_each(rows, read)
    md = rows[rows["case"] == "md"]
    gaps = (md["ours"] / md["published"] - 1).abs().groupby(md["reading"]).mean()
    if gaps["90%"] < gaps["80%"] / 2:
        show.say("**MD's published rows look like those of training on 90%.**")
