"""The figures of the five chapters."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from csnlib.study import show, style
from csnlib.study.beyond.findings import unbeaten
from csnlib.study.beyond.wording import with_gains

# On the frontier, the papers' two methods and our own stand out from the baselines.
_LEADING = {"hybrid": (style.BLUE, "o"), "brw": (style.RED, "s"), "auto": (style.BLACK, "*")}
_BASELINE_COLOURS = (style.GREY, style.ORANGE, style.GREEN, style.PURPLE, style.SKY)
_OUTCOME_COLOURS = {"better": style.BLUE, "worse": style.RED, "unclear": style.GREY}


def comparison(table: pd.DataFrame) -> None:
    """Each method's precision against the reference's, and a folded table of every metric."""
    order = list(table["method"].unique())
    fig, panels = _by_dataset(table, height=1.1 + 0.22 * len(order), sharey=True)
    for axis, rows in panels:
        for _, row in with_gains(rows).iterrows():
            place = order.index(row["method"])
            colour = _OUTCOME_COLOURS.get(row["outcome"], style.BLACK)
            if row["outcome"] == "reference":
                axis.plot(0, place, "D", color=colour)
            else:
                axis.plot(row[["gain_low", "gain_high"]], [place] * 2, color=colour)
                axis.plot(row["gain"], place, "o", color=colour, markersize=3.5)
        axis.axvline(0, color=style.BLACK, linewidth=0.6)
        axis.set_yticks(range(len(order)), [style.plot_text(style.label(each)) for each in order])
        axis.set_ylim(len(order) - 0.5, -0.5)
        axis.xaxis.set_major_locator(MaxNLocator(4))
        axis.xaxis.set_major_formatter(_signed_percent)
        axis.grid(axis="y")
    fig.supxlabel("Change in precision on test links", fontsize=10)
    show.figure(
        fig,
        table,
        anchor="comparison",
        caption="Each tuned method against the reference (black diamond), with 95% intervals that "
        "hold for all of a panel at once. Blue is clearly better, orange clearly worse, and grey "
        "not clearly different.",
        alt="Each method's change in precision against the reference, with its interval.",
    )
    metrics = ["precision", "recall", "ndcg", "auc", "ranking_score", "hamming"]
    show.table(
        table[["dataset", "method", *metrics, "tried"]].rename(columns={"tried": "settings"}),
        data=table,
        anchor="comparison-metrics",
        caption="Means on test links, and the number of settings tried. The CSV has those picked.",
        fold="Every method’s metrics, NDCG included",
    )


def frontier(points: pd.DataFrame) -> None:
    """Precision against diversity and against novelty, for every method."""
    datasets = points.groupby("dataset", sort=False)
    fig, axes = style.panels(len(datasets), 2, height=2.7 + 0.6 / len(datasets), sharey="row")
    baselines = [method for method in points["method"].unique() if method not in _LEADING]
    marks = zip(cycle(_BASELINE_COLOURS), cycle(style.MARKERS[:7]))
    looks = dict(zip(baselines, marks, strict=False)) | _LEADING
    lines = {}
    for pair, (dataset, rows) in zip(axes, datasets, strict=True):
        rows = rows[rows["precision"] >= 0.4 * rows["precision"].max()]
        for axis, metric in zip(pair, ("hamming", "novelty"), strict=True):
            for method, own in rows.groupby("method", sort=False):
                (colour, marker), best = looks[method], unbeaten(own, metric)
                weight = (
                    {"linewidth": 1.8, "zorder": 3}
                    if method in _LEADING
                    else {"linewidth": 0.8, "markersize": 3.5}
                )
                (lines[style.plot_text(style.label(method))],) = axis.plot(
                    best[metric], best["precision"], color=colour, marker=marker, **weight
                )
            axis.set_title(style.label(dataset))
        pair[0].set(xlabel="Hamming distance", ylabel="Precision")
        pair[1].set(xlabel="Novelty (mean degree, reversed)")
        pair[1].invert_xaxis()
    fig.legend(list(lines.values()), list(lines), loc="outside upper center", ncols=5)
    show.figure(
        fig,
        points,
        anchor="frontier",
        caption="Accuracy against diversity (left) and novelty (right), on validation links. Up "
        "and to the right is better. A line joins a method’s unbeaten settings; those under 40% of "
        "the best precision are left out.",
        alt="Precision against Hamming distance and against novelty, with a curve for each method.",
    )


def social_controls(gains: pd.DataFrame) -> None:
    """What the real social layer adds to none, beside what the fakes add."""
    _layers(gains, ["real", "rewired", "shuffled"], "social-controls", "two fakes")


def thinning(gains: pd.DataFrame) -> None:
    """What the real social layer adds to none, beside what parts of it add."""
    _layers(gains, ["real", "half", "a tenth"], "thinning", "half of it and a tenth of it")


def _layers(gains: pd.DataFrame, layers: list[str], anchor: str, others: str) -> None:
    if gains.empty:
        return
    gains = gains[gains["layer"].isin(layers)]
    fig, panels = _by_dataset(gains[gains["against"] == "none"], height=3.3, columns=2)
    for axis, rows in panels:
        _gain_lines(axis, rows.assign(x=rows["layer"].map(layers.index)), joined=False)
        axis.set_xticks(range(len(layers)), [layer.capitalize() for layer in layers])
        axis.set(xlabel="Social layer", xlim=(-0.5, len(layers) - 0.5))
    fig.supylabel("Change in precision", fontsize=10)
    _legend(fig)
    show.figure(
        fig,
        gains,
        anchor=anchor,
        caption=f"The real social layer beside {others}. Zero is the same method with no social "
        "layer. The 95% intervals hold for all of a data set’s comparisons at once.",
        alt=f"The change in precision with the real social layer, beside {others}.",
    )


def taste_dial(gains: pd.DataFrame) -> None:
    """The same test where the truth is known."""
    fig, ((axis,),) = style.panels(height=2.9)
    rows = gains[gains["against"] == "none"].query("layer in ['real', 'rewired']")
    labels = rows["layer"].str.capitalize() + " layer"
    _gain_lines(axis, rows.assign(x=rows["shared_taste"], method=labels), spread=0.012)
    axis.set(xlabel="Shared taste", ylabel="Change in precision")
    _legend(fig)
    show.figure(
        fig,
        gains,
        anchor="taste-dial",
        caption="Social EASE on synthetic networks, as friends share more taste. Zero is EASE "
        "with no social layer, and the bars are 95% intervals.",
        alt="The gain from the real and the rewired layer, against shared taste in synthetic data.",
    )


def cold_start(table: pd.DataFrame) -> None:
    """Precision against popularity's, as more of a user's items are known."""
    fig, panels = _by_dataset(table, height=3.7, columns=2)
    levels = sorted(table["known"].unique())
    for axis, rows in panels:
        _gain_lines(axis, rows.assign(x=rows["known"].map(levels.index)), spread=0.05)
        axis.set_xticks(range(len(levels)), [str(level) for level in levels])
        axis.set_xlabel("Items known")
    fig.supylabel("Change in precision", fontsize=10)
    _legend(fig)
    show.figure(
        fig,
        table,
        anchor="cold-start",
        caption="Precision for cold users. The line at zero is popularity, "
        "and +100% is twice its precision. The 95% intervals hold for all of a panel at once.",
        alt="Each method's precision against popularity, by the number of items known.",
    )


def weight_grid(grid: pd.DataFrame) -> None:
    """Validation precision against the item exponent, with a line for each social exponent."""
    means = grid.groupby(["dataset", "gamma", "eps", "lam"], sort=False)["precision"].mean()
    best = means.groupby(["dataset", "gamma", "eps"], sort=False).max().reset_index()
    fig, panels = _by_dataset(best, height=3.2, columns=2)
    for axis, rows in panels:
        for marker, (gamma, line) in zip(cycle(style.MARKERS), rows.groupby("gamma")):
            axis.plot(
                line["eps"],
                line["precision"],
                marker=marker,
                label=f"{style.label('gamma')} = {gamma:g}",
            )
        equal = rows.query("eps == 0 and gamma == 0")["precision"].iloc[0]
        axis.axhline(equal, color=style.GREY, linestyle="--", linewidth=1, label="Equal weights")
        axis.set(xlabel="Exponent of item degree, ε", xticks=rows["eps"].unique())
    fig.supylabel("Precision on validation links", fontsize=10)
    _legend(fig)
    show.figure(
        fig,
        grid,
        anchor="weight-grid",
        caption="The weighted walk. Each point takes its best λ.",
        alt="Precision against the item exponent, with a line for each social exponent.",
    )


def _by_dataset(
    frame: pd.DataFrame, height: float, columns: int = 3, sharey: bool = False
) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
    groups = frame.groupby("dataset", sort=False)
    columns = min(columns, len(groups))
    fig, axes = style.panels(-(-len(groups) // columns), columns, height=height, sharey=sharey)
    for spare in axes.flat[len(groups) :]:
        spare.remove()
    panels = []
    for axis, (dataset, rows) in zip(axes.flat, groups, strict=False):
        axis.set_title(style.label(dataset))
        panels.append((axis, rows))
    return fig, panels


def _gain_lines(axis: Axes, rows: pd.DataFrame, spread: float = 0.2, joined: bool = True) -> None:
    """Gains at ``x`` with their intervals. Methods are moved apart so that bars do not overlap."""
    methods = with_gains(rows).groupby("method", sort=False)
    for place, (method, own) in enumerate(methods):
        axis.errorbar(
            own["x"] + spread * (place - (len(methods) - 1) / 2),
            own["gain"],
            np.abs(own["gain_high"] - own["gain"]),
            marker=style.MARKERS[place],
            linestyle="-" if joined else "",
            elinewidth=1,
            label=style.label(method),
        )
    axis.axhline(0, color=style.BLACK, linewidth=0.6)
    axis.yaxis.set_major_formatter(_signed_percent)


def _signed_percent(share: float, _place: float) -> str:
    points = round(100 * share, 6)
    return style.number(points, "+g") + "%" if points else "0"


def _legend(fig: Figure) -> None:
    handles, labels = max(
        (axis.get_legend_handles_labels() for axis in fig.axes), key=lambda found: len(found[1])
    )
    fig.legend(handles, labels, loc="outside upper center", ncols=3 if len(labels) > 4 else 4)
