"""The verdicts on both papers, gathered and shown."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from csnlib.study import show, style, tables
from csnlib.study.beyond import tuned
from csnlib.study.foundations import datasets
from csnlib.study.foundations.experiments import statistics
from csnlib.study.paper1 import scorecard as paper1
from csnlib.study.paper1.design import EXPONENTS
from csnlib.study.paper2 import scorecard as paper2
from csnlib.study.published import PAPER_DATASETS, printed, published_numbers
from csnlib.study.record import Sources, names
from csnlib.study.verdicts import (
    NOT_TESTABLE,
    REPRODUCED,
    VERDICTS,
    claim_verdicts,
    in_words,
    number_verdicts,
    tally,
)
from csnlib.study.wording import place, setting

PAPERS = {1: paper1, 2: paper2}
BADGE_TONES = dict(zip(VERDICTS, ("success", "warning", "danger", "light"), strict=True))


class Designs(NamedTuple):
    """The design of each part of the book."""

    hybrid: paper1.Design
    walk: paper2.Design
    beyond: tuned.Design

    @classmethod
    def of(
        cls,
        seed: int = 0,
        splits: int = 0,
        alphas: Sequence[float] = EXPONENTS,
        betas: Sequence[float] = EXPONENTS,
    ) -> "Designs":
        """With 0 ``splits``, each part keeps the number that its chapters use."""
        shared: dict[str, Any] = {"seed": seed} | ({"splits": splits} if splits else {})
        return cls(
            paper1.Design(alphas, betas, **shared), paper2.Design(**shared), tuned.Design(**shared)
        )


def claims(sources: Sources, designs: Designs, papers: Sequence[int] = (1, 2)) -> pd.DataFrame:
    """Every claim on every data set, with its verdict and evidence."""
    return pd.concat(
        claim_verdicts(paper, PAPERS[paper].findings(sources, designs[paper - 1]), names(sources))
        for paper in papers
    )


def numbers(sources: Sources, designs: Designs) -> pd.DataFrame:
    """Every published number of the chosen data sets, with ours and a verdict."""
    shared = datasets.numbers(statistics(sources))
    frames = [
        number_verdicts(
            published_numbers(paper), pd.concat([shared, part.numbers(sources, designs[paper - 1])])
        )
        for paper, part in PAPERS.items()
    ]
    judged = pd.concat(frames, keys=PAPERS, names=["paper"]).reset_index("paper")
    return judged[judged["dataset"].isin(names(sources))].reset_index(drop=True)


def say_verdicts(judged: pd.DataFrame, *, evidence: bool = True) -> None:
    """A list of claims, each with its verdicts, and the evidence on the first data set tested."""
    items = []
    for _, rows in judged.groupby("claim", sort=False):
        claim, tested = rows.iloc[0], rows[rows["verdict"] != NOT_TESTABLE]
        badges = [_badge(row) for _, row in (tested if len(tested) else rows).iterrows()]
        lines = [
            f"1. Claim: **{claim['statement']}** [Details](#{claim['anchor']})",
            " ".join(badges),
        ]
        if evidence and len(tested):
            first = tested.iloc[0]
            lines.append(f"<small>{style.label(first['dataset'])}: {first['evidence']}</small>")
        items.append("\\\n   ".join(lines))
    show.say("\n\n".join(items))


def _badge(row: pd.Series) -> str:
    tone = BADGE_TONES[row["verdict"]]
    words = f"{style.label(row['dataset'])}: {in_words(row['verdict'], row['dataset'])}"
    return f'<span class="sd-badge sd-bg-{tone} sd-bg-text-{tone}">{words}</span>'


def numbers_sentence(judged: pd.DataFrame) -> str:
    """How many of the published numbers get each verdict."""
    if judged.empty:
        return "The papers print no numbers for these data, so only their claims are tested."
    return (
        f"**{tally(judged['verdict'], 'published numbers')}** For paper 2 we hide 20% of the "
        "links, [not the 10% that it states](#discrepancy-1)."
    )


def claims_sentence(judged: pd.DataFrame) -> str:
    """How many claims hold on each data set that can test most of them."""
    counts = []
    for dataset, verdicts in judged.groupby("dataset", sort=False)["verdict"]:
        tested = sum(verdicts != NOT_TESTABLE)
        if tested > len(verdicts) / 2:
            counts.append(f"{sum(verdicts == REPRODUCED)} of {tested} on {place(dataset)}")
    if not counts:
        return "Most of the claims need a social layer, and these data have none."
    return f"**Of the claims that we can test, we confirm {show.listed(counts)}.**"


def tally_table(judged: pd.DataFrame) -> None:
    """The count of each verdict, for each table or figure."""
    if judged.empty:
        return
    places = ("Paper " + judged["paper"].astype(str) + ", " + judged["source"]).rename("source")
    counts = pd.get_dummies(judged["verdict"]).groupby(places).sum()
    show.table(
        counts.reindex(places.unique(), columns=list(VERDICTS), fill_value=0),
        anchor="scorecard-tally",
        caption="Published numbers by verdict, for each place where a paper prints them.",
    )


def claim_tables(judged: pd.DataFrame) -> None:
    """Every claim with its evidence, folded by paper and data set."""
    for (paper, dataset), rows in judged.groupby(["paper", "dataset"], sort=False):
        words = [in_words(verdict, dataset) for verdict in rows["verdict"]]
        shown = rows.assign(claim=rows["statement"], verdict=words).reset_index(drop=True)
        whose = "" if dataset in PAPER_DATASETS else ", which the paper did not use"
        show.table(
            shown[["claim", "verdict", "evidence"]],
            data=rows.reset_index(drop=True),
            anchor=f"scorecard-claims-{paper}-{dataset}",
            caption=f"Paper {paper}'s claims on {place(dataset)}{whose}.",
            fold=f"Paper {paper} on {place(dataset)}: {len(rows)} claims",
        )


def number_tables(judged: pd.DataFrame, *, anchor: str, title: str) -> None:
    """Published numbers beside ours, in a folded table for each data set."""
    for dataset, rows in judged.groupby("dataset"):
        rows, name = rows.reset_index(drop=True), f"{title} on {place(dataset)}"
        codes, notes = pd.factorize(rows.reindex(columns=["note"])["note"])
        marks = [f" [{code + 1}]" if code >= 0 else "" for code in codes]
        shown = rows.assign(
            number=rows.apply(_describe, axis=1) + marks,
            published=printed(rows),
            SD=rows["deviation"],
        )
        show.table(
            shown[["number", "published", "ours", "SD", "verdict"]],
            data=rows.dropna(axis=1, how="all"),
            formats={"ours": tables.any_value, "SD": ".4f"},
            anchor=f"{anchor}-{dataset}",
            caption=f"{name}. SD is the standard deviation over our splits."
            + "".join(f" [{n}] {note.rstrip('.')}." for n, note in enumerate(notes, start=1)),
            fold=f"{name}: {len(rows)} numbers",
        )


def _describe(row: pd.Series) -> str:
    """Which number a row is: "Table 2: Precision, RWR (2.8, 0.4), L = 10"."""
    case = style.label(row["case"]) + (f" {setting(row)}" if pd.notna(row.get("alpha")) else "")
    parts = tables.heading(row["quantity"]), case, f"L = {row['length']}" if row["length"] else ""
    return f"{row['source']}: {', '.join(filter(None, parts))}"
