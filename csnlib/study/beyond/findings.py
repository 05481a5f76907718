"""Sentences that read each experiment's result, whatever it is."""

import pandas as pd

from csnlib.study import show, style
from csnlib.study.beyond.wording import (
    COLD_AUTO,
    PAPER_HYBRID,
    PAPER_WALK,
    for_each_dataset,
    gain,
    name,
    names,
    percent,
    with_gains,
)

NO_SOCIAL_LAYER = "These data have no social layer, so there is nothing to test."
_VERBS = {
    "better": "is clearly better",
    "worse": "is clearly worse",
    "unclear": "shows no clear change",
}


def comparison(table: pd.DataFrame) -> str:
    """Which method leads, and which differ clearly from the reference."""

    def read(rows: pd.DataFrame) -> str:
        top, reference = rows.iloc[0], name(rows["reference"].iloc[0])
        text = f"The highest precision is {top['precision']:.4f}, for {name(top['method'])}"
        text += (
            "." if top["outcome"] == "reference" else f", a change of {gain(top)} on {reference}."
        )
        for outcome, heading in (
            ("better", f"Clearly better than {reference}"),
            ("unclear", "Not clearly different"),
            ("worse", "Clearly worse"),
        ):
            if len(methods := rows.loc[rows["outcome"] == outcome, "method"]):
                text += f" {heading}: {names(methods)}."
        return text

    return for_each_dataset(with_gains(table), read)


def flattery(table: pd.DataFrame) -> str:
    """How much higher precision looks when the test links pick the setting."""

    means = table.groupby(["dataset", "method"])[["honest", "flattered"]].mean()
    shares = (means["flattered"] / means["honest"] - 1).fillna(0)
    if not shares.any():
        return "Here the test links pick no better setting than the validation links do."
    dataset, method = shares.idxmax()
    return (
        f"Picking on the test links adds {shares.mean():.1%} to precision on average. It adds "
        f"most, {shares.max():.1%}, for {name(method)} on {style.label(dataset)}."
    )


def unbeaten(points: pd.DataFrame, metric: str) -> pd.DataFrame:
    """The rows that no other beats in both precision and ``metric``, most precise first."""
    ordered = points.assign(merit=points[metric] * (-1 if metric == "novelty" else 1))
    ordered = ordered.sort_values(["precision", "merit"], ascending=False)
    record = ordered["merit"].cummax().shift()
    return ordered[record.isna() | (ordered["merit"] > record)].drop(columns="merit")


def frontier(points: pd.DataFrame) -> str:
    """Which methods lie on either frontier, in the part that anyone would use."""

    def read(rows: pd.DataFrame) -> str:
        accurate = rows[rows["precision"] >= 0.8 * rows["precision"].max()]
        text = f"Within 20% of the best precision, the frontiers hold {holders(accurate)}."
        others = accurate[accurate["method"] != "auto"]
        if 0 < len(others) < len(accurate):
            text += f" Without `auto`, they hold {holders(others)}."
        return text

    def holders(rows: pd.DataFrame) -> str:
        both = pd.concat(unbeaten(rows, metric) for metric in ("hamming", "novelty"))
        methods = both.sort_values("precision", ascending=False)["method"].drop_duplicates()
        return names(methods) + " alone" * (len(methods) == 1)

    return for_each_dataset(points, read)


def social_controls(gains: pd.DataFrame) -> str:
    """Whether the social layer helps, and whether it matters who follows whom."""

    def read(rows: pd.DataFrame) -> str:
        real = rows[rows["layer"] == "real"]
        over_none = real[real["against"] == "none"]
        changes = [f"{gain(row)} for {name(row['method'])}" for _, row in over_none.iterrows()]
        text = f"The real social layer changes precision by {show.listed(changes)}."
        helped = over_none.loc[over_none["outcome"] == "better", "method"]
        if helped.empty:
            return f"{text} It clearly helps none of them."
        beats_fakes = real["outcome"].eq("better").groupby(real["method"]).all()
        personal, other = (helped[helped.map(beats_fakes) == value] for value in (True, False))
        text += f" It clearly helps {names(helped)}."
        if len(personal):
            where = f"For {names(personal)}" if len(other) else "There"
            text += f" {where} it also beats both fakes, so it matters who follows whom."
        if len(other):
            where = f"For {names(other)}" if len(personal) else "But"
            text += f" {where} it does not clearly beat both fakes."
        return text

    return for_each_dataset(with_gains(gains), read) if len(gains) else NO_SOCIAL_LAYER


def thinning(gains: pd.DataFrame) -> str:
    """What is left of the gain when most social links are gone."""

    def read(rows: pd.DataFrame) -> str:
        tenth = rows[rows["layer"] == "a tenth"]
        changes = [
            f"{percent(row['gain'])} for {name(row['method'])}" for _, row in tenth.iterrows()
        ]
        harmed = tenth.loc[tenth["outcome"] == "worse", "method"]
        harm = f" For {names(harmed)} that is clearly worse than no social layer." * bool(
            len(harmed)
        )
        return f"With a tenth of the social links, the change is {show.listed(changes)}.{harm}"

    return for_each_dataset(with_gains(gains), read) if len(gains) else NO_SOCIAL_LAYER


def taste_dial(gains: pd.DataFrame) -> str:
    """Where on the dial the test finds an effect."""
    rows = with_gains(gains[gains["against"] == "rewired"])
    found = rows["outcome"] == "better"
    at, not_at = (
        [f"{taste:g}" for taste in rows.loc[side, "shared_taste"]] for side in (found, ~found)
    )
    clauses = [f"gives a clear gain at a shared taste of {show.listed(at)}"] * bool(at)
    clauses += [f"gives no clear gain at {show.listed(not_at)}"] * bool(not_at)
    text = "In these synthetic networks, the real layer set against the rewired one "
    text += ", and ".join(clauses)
    null = rows[rows["shared_taste"] == 0]
    if len(null):
        row = null.iloc[0]
        verdict = "as it should" if row["outcome"] == "unclear" else "which is a false alarm"
        covers = "covers" if row["outcome"] == "unclear" else "misses"
        text += f". At 0 the change is {gain(row)}: the interval {covers} zero, {verdict}"
    return f"{text}."


def cold_start(table: pd.DataFrame) -> str:
    """Who beats popularity for the coldest users, and when item links alone catch up."""

    def read(rows: pd.DataFrame) -> str:
        coldest = rows[rows["known"] == rows["known"].min()]
        top = coldest.loc[coldest["mean"].idxmax()]
        winners = coldest.loc[coldest["outcome"] == "better", "method"]
        text = f"With {_items(top['known'])} known, "
        if len(winners):
            text += (
                f"popularity is clearly beaten by {names(winners)}. The best method, "
                f"{name(top['method'])}, has {1 + top['gain']:.2f} times its precision."
            )
        else:
            text += "no method clearly beats popularity."
        if len(blind := coldest.loc[coldest["unscored"] == 1, "method"]):
            text += (
                f" No item gets a score from {_any_of(blind.map(name))}, whose lists are random."
            )
        ahead = rows.loc[(rows["method"] == "md") & (rows["outcome"] == "better"), "known"]
        if ahead.empty:
            return f"{text} MD, on items alone, never clearly beats popularity."
        return (
            f"{text} MD, on items alone, first clearly beats popularity with {_items(ahead.min())}."
        )

    return for_each_dataset(with_gains(table), read)


def walk_when_cold(table: pd.DataFrame) -> str:
    """Paper 2's own comparison, of its walk with mass diffusion, where both can score."""

    def read(rows: pd.DataFrame) -> str:
        means = rows.pivot(index="known", columns="method", values="mean")
        changes = (means[PAPER_WALK] / means["md"] - 1).items()
        parts = [f"{percent(change)} with {_items(known)}" for known, change in changes]
        return f"Against MD, the walk changes precision by {show.listed(parts)}."

    walked = table.loc[table["method"] == PAPER_WALK, "dataset"]
    rows = table[table["dataset"].isin(walked) & (table["known"] > 0)]
    return for_each_dataset(rows, read) or (
        "This run cannot compare them: the walk needs a social layer, and MD a known item."
    )


def weights(gains: pd.DataFrame) -> str:
    """Whether the conjecture holds, and for which links."""

    def read(rows: pd.DataFrame) -> str:
        top = rows.loc[rows["gain"].fillna(0).idxmax()]
        helped = rows.loc[(rows["outcome"] == "better") & (rows["method"] != "all links"), "method"]
        if len(helped):
            verdict = f"The conjecture holds for weights on {' and on '.join(helped)}."
        elif (rows["outcome"] == "better").any():
            verdict = "The conjecture holds, but only with both kinds of weight."
        else:
            verdict = "These weights give no clear support to the conjecture."
        return f"{verdict} The best change in precision is {gain(top)}, for {top['method']}."

    return for_each_dataset(with_gains(gains[gains["metric"] == "precision"]), read)


def best_baseline(margins: pd.DataFrame) -> pd.DataFrame:
    """The rows of ``auto_margins`` that set its precision against the best baseline's."""
    rivals = ~margins["reference"].isin([PAPER_HYBRID, PAPER_WALK])
    return with_gains(margins[rivals & (margins["metric"] == "precision")])


def auto_margins(margins: pd.DataFrame) -> str:
    """How ``auto`` stands to the best of the other methods."""

    def read(rows: pd.DataFrame) -> str:
        row = rows.iloc[0]
        return (
            f"The best other method is {name(row['reference'])}. Against it, the precision of "
            f"`auto` {_VERBS[row['outcome']]}: {gain(row)}."
        )

    return for_each_dataset(best_baseline(margins), read)


def auto_parts(parts: pd.DataFrame) -> str:
    """Which parts are missed when they are taken away."""

    def read(rows: pd.DataFrame) -> str:
        sentences = []
        for metric, subject in ("precision", "Precision"), ("ranking_score", "The ranking score"):
            own = rows[rows["metric"] == metric]
            worse, better = (
                own.loc[own["outcome"] == way, "method"] for way in ("worse", "better")
            )
            harm = f"is clearly worse without {_any_of(worse)}" if len(worse) else ""
            good = f"is clearly better without {_any_of(better)}" if len(better) else ""
            reading = ", and ".join(filter(None, [harm, good])) or "shows no clear change"
            sentences.append(f"{subject} {reading}.")
        return " ".join(sentences)

    return for_each_dataset(parts, read)


def auto_targets(margins: pd.DataFrame, cold: pd.DataFrame | None) -> pd.DataFrame:
    """The aims that were set for ``auto``, on the data sets that they were set for."""
    rows = []
    on_epinions = with_gains(margins[margins["dataset"] == "epinions"])
    for _, row in on_epinions.iterrows():
        if (row["reference"], row["metric"]) == (PAPER_HYBRID, "precision"):
            for kind, least in ("Precision", 0.12), ("Further goal: precision", 0.2):
                aim = f"{kind} {least:.0%} above the hybrid at (2.8, 0.4)"
                rows.append(("epinions", aim, gain(row), row["gain"] >= least))
        if (row["reference"], row["metric"]) == (PAPER_WALK, "ranking_score"):
            measured = f"{row['mean']:.4f} against {row['reference_mean']:.4f}"
            aim = "Ranking score no worse than the walk at λ = 0.3"
            rows.append(("epinions", aim, measured, row["difference"] <= 0))
    for _, row in () if cold is None else with_gains(cold).iterrows():
        if (row["dataset"], row["method"], row["known"]) == ("epinions", COLD_AUTO, 0):
            times = "{:.2f}× ({:.2f} to {:.2f})".format(*1 + row[["gain", "gain_low", "gain_high"]])
            aim = "1.5× the precision of popularity, for users without items"
            rows.append(("epinions", aim, times, row["gain"] >= 0.5))
    for _, row in best_baseline(margins).iterrows():
        aim = f"Not clearly below the best other method ({style.label(row['reference'])})"
        rows.append((row["dataset"], aim, gain(row), row["outcome"] != "worse"))
    return pd.DataFrame(rows, columns=["dataset", "aim", "measured", "met"])


def _any_of(parts: pd.Series) -> str:
    return show.listed(list(parts)).replace(" and ", " or ")


def _items(count: int) -> str:
    return {0: "no items", 1: "1 item"}.get(count, f"{count} items")
