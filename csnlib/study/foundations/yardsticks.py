"""What a precision means: the methods beside random and most-popular lists."""

import pandas as pd
from matplotlib.patches import Patch

from csnlib.study import show, style

METRICS = ["precision", "recall", "auc", "ranking_score", "hamming"]


def means(results: pd.DataFrame) -> pd.DataFrame:
    """The mean over splits of ``experiments.yardsticks``."""
    groups = results.groupby(["dataset", "method", "uses_social"], sort=False, as_index=False)
    return groups[METRICS].mean()


def picture(results: pd.DataFrame) -> None:
    """Hits in 100 recommendations, as bars, for one data set."""
    bars = means(results).sort_values("precision")
    figure, axes = style.panels(height=2.4, width=5.6)
    axis = axes[0, 0]
    colours = {False: style.ITEM_LAYER, True: style.SOCIAL_LAYER}
    drawn = axis.barh(
        bars["method"], 100 * bars["precision"], color=bars["uses_social"].map(colours)
    )
    axis.bar_label(drawn, fmt="%.2f", padding=3)
    axis.set_xlabel("Hits in 100 recommendations")
    axis.tick_params(axis="y", length=0, labelsize=10)
    axis.margins(x=0.1)
    keys = {"Collected items only": colours[False], "Social links too": colours[True]}
    handles = [Patch(color=colour, label=label) for label, colour in keys.items()]
    axis.legend(handles=handles, loc="lower right", fontsize=8, handlelength=1, borderaxespad=0)
    best = bars.iloc[-1]
    show.figure(
        figure,
        bars,
        anchor="yardsticks",
        caption=f"{style.label(best['dataset'])}: how often a list of {results['length'].iloc[0]} "
        f"names an item that we hid from the user's collection. Default settings, mean of "
        f"{results['split'].nunique()} random splits.",
        alt=f"Bars of precision for {len(bars)} methods. The longest is {best['method']}, with "
        f"{100 * best['precision']:.1f} hits in 100.",
    )


def table(results: pd.DataFrame) -> None:
    """Five metrics for each method, a table for each data set."""
    for number, (dataset, rows) in enumerate(means(results).groupby("dataset", sort=False)):
        show.table(
            rows[["method", *METRICS]],
            anchor="evaluation-yardsticks",
            caption=f"{style.label(dataset)}, lists of {results['length'].iloc[0]}: the mean of "
            f"{results['split'].nunique()} splits, with each method at its default setting.",
            fold=style.label(dataset) if number else None,
        )


def reading(results: pd.DataFrame) -> str:
    """A sentence for each data set that sets the best precision beside the two yardsticks."""
    sentences = []
    for dataset, rows in means(results).groupby("dataset", sort=False):
        hits = 100 * rows.set_index("method")["precision"]
        sentences.append(
            f"On {style.label(dataset)}, 100 random recommendations score "
            f"{hits['Random items']:.1f} hits, the most popular items "
            f"{hits['Most popular items']:.1f}, and the best method shown {hits.max():.1f}."
        )
    return "\n\n".join(sentences)


def social_gain(results: pd.DataFrame) -> str:
    """What the social layer does to each paper's precision, on one data set."""
    precision = means(results).set_index("method")["precision"]
    dataset = style.label(results["dataset"].iloc[0])
    if "Paper 1's hybrid" not in precision:
        return f"{dataset} has no social layer here, so neither paper's method can be run."
    hybrid = precision["Paper 1's hybrid"] / precision["Paper 1's hybrid, social part off"] - 1
    walk = precision["Paper 2's biased walk"] / precision["Mass diffusion"] - 1
    return (
        f"At these settings, social links change precision by {style.number(hybrid, '+.1%')} in "
        f"paper 1's method, and by {style.number(walk, '+.1%')} in paper 2's."
    )


def example(lists: pd.DataFrame) -> None:
    """One user's lists, side by side."""
    dataset = style.label(lists["dataset"].iloc[0])
    show.table(
        lists.drop(columns="dataset").rename(columns={"md": "Mass diffusion"}),
        anchor="example-list",
        caption=f"{dataset}: what each method recommends to one user, drawn at random. Every list "
        "leaves out what the user already has.",
    )
    popular, last = (lists[name].dropna() for name in ("popularity", lists.columns[-1]))
    show.say(
        f"How personal are they? The list on the right shares {len(set(popular) & set(last))} of "
        f"its {len(last)} entries with the list of the most popular items."
    )
