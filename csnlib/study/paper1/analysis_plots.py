"""Figs. 8–11 and the rich club."""

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize

from csnlib.study import show, style
from csnlib.study.paper1.claims import setting
from csnlib.study.paper1.degrees import COLD_DEGREE, PANELS, cold_share
from csnlib.study.paper1.design import NO_SOCIAL, SIMILARITIES
from csnlib.study.paper1.layers import REWIRINGS
from csnlib.study.paper1.readings import absence
from csnlib.study.record import Sources

LEAST_PAIRS = 30
DEGREE_FIGURES = {"epinions": "paper1-fig10", "friendfeed": "paper1-fig11"}


def preference_curves(sources: Sources, bins: pd.DataFrame) -> None:
    """Show Fig. 8: a row for each data set, and a column for each similarity."""
    if bins.empty:
        show.say(absence(sources, bins))
        return
    datasets = bins.groupby("dataset", sort=False)
    figure, rows = style.panels(len(datasets), 3, height=2.4, sharey="row")
    for row, (dataset, results) in zip(rows, datasets, strict=True):
        for axes, social in zip(row, SIMILARITIES, strict=True):
            every = results[results["social"] == social]
            drawn = every[(every["similarity"] > 0) & (every["pairs"] >= LEAST_PAIRS)]
            axes.set(xscale="log", xlabel="Social similarity")
            axes.set_title(f"{style.label(dataset)}, {style.label(social)}")
            axes.plot(drawn["similarity"], drawn["preference"], ".-", color=style.colour(dataset))
            overall = np.average(every["preference"], weights=every["pairs"])
            axes.axhline(overall, color=style.GREY, linestyle="--", linewidth=1)
            axes.locator_params("x", numticks=4)
            axes.minorticks_off()
        row[0].set(ylabel="Mean preference", ylim=(0, None))
    show.figure(
        figure,
        bins,
        anchor="paper1-fig8",
        caption="Mean preference against social similarity, in logarithmic bins that hold at "
        f"least {LEAST_PAIRS} pairs. The dashed line is the mean over all pairs. "
        + absence(sources, bins),
        alt="Line charts of mean preference against RWR, LIN and LOUT similarity.",
    )


def ego_networks(sources: Sources, egos: pd.DataFrame) -> None:
    """Show Fig. 9: the ego in the middle, and its neighbours clockwise by falling influence."""
    if egos.empty:
        show.say(absence(sources, egos))
        return
    datasets = egos.groupby("dataset", sort=False)
    figure, (row,) = style.panels(1, len(datasets), height=3.9)
    scale = Normalize(
        0, max(egos.loc[egos["node"] > 0, "preference"].fillna(0).to_numpy(), default=1)
    )
    for axes, (dataset, links) in zip(row, datasets, strict=True):
        nodes = links.drop_duplicates("node")
        turns = np.linspace(0, 2 * np.pi, len(nodes) - 1, endpoint=False)
        places = np.vstack([[0, 0], np.column_stack([np.sin(turns), np.cos(turns)])])
        graph = nx.Graph(links[["node", "leader"]].dropna().astype(int).to_numpy().tolist())
        nx.draw_networkx_edges(graph, dict(enumerate(places)), ax=axes, width=0.5, edge_color="0.7")
        area = 8 + 500 * nodes["influence"].to_numpy() / (nodes["influence"].max() or 1)
        look: dict = {"edgecolors": style.BLACK, "linewidths": 0.5, "zorder": 3}
        axes.scatter(*places[0], s=area[0], color="white", **look)
        dots = axes.scatter(*places[1:].T, area[1:], nodes["preference"][1:], norm=scale, **look)
        axes.set(title=style.label(dataset), aspect="equal", xlim=(-1.2, 1.2), ylim=(-1.2, 1.2))
        axes.set_axis_off()
    figure.colorbar(
        dots, ax=row, location="bottom", shrink=0.6, aspect=35, label="Preference with the ego"
    )
    show.figure(
        figure,
        egos,
        anchor="paper1-fig9",
        caption="The most influential user (white) and a sample of their neighbours, clockwise "
        "from the top by falling influence. Area grows with influence, and a line is a social "
        "link in either direction.",
        alt="A ring of users around the most influential one, sized by influence and coloured by "
        "their preference with that user.",
    )


def rich_clubs(sources: Sources, clubs: pd.DataFrame) -> None:
    """Show the links within each club, as a multiple of those in rewired networks."""
    if clubs.empty:
        show.say(absence(sources, clubs))
        return
    figure, ((axes,),) = style.panels(height=2.8)
    datasets = clubs[clubs["rewired"] > 0].groupby("dataset", sort=False)
    for number, (dataset, club) in enumerate(datasets):
        colour, chance = style.colour(dataset), club["rewired"]
        marker = style.MARKERS[number]
        label = style.label(dataset)
        axes.plot(club["share"], club["links"] / chance, color=colour, marker=marker, label=label)
        least, most = club["rewired_least"] / chance, club["rewired_most"] / chance
        axes.fill_between(club["share"], least, most, color=colour, alpha=0.2, linewidth=0)
        axes.legend()
    axes.axhline(1, color=style.GREY, linestyle="--", linewidth=1)
    shares = clubs["share"].unique()
    axes.set(xscale="log", xlabel="Share of users in the club", ylabel="Real links ÷ rewired links")
    axes.set_xticks(shares, [f"{share:.0%}" for share in shares])
    axes.minorticks_off()
    show.figure(
        figure,
        clubs,
        anchor="paper1-rich-club",
        caption="Links among the best-connected users, as a multiple of their mean number in "
        f"{REWIRINGS} rewired networks. A band spans the rewired networks themselves.",
        alt="A line chart of real over rewired links against the size of the club.",
    )


def degree_panels(counts: pd.DataFrame, length: int) -> None:
    """Show Fig. 10, Fig. 11 or their like for each data set."""
    for dataset, results in counts.groupby("dataset", sort=False):
        similarities = [
            name for name in (*SIMILARITIES, NO_SOCIAL) if name in set(results["social"])
        ]
        figure, rows = style.panels(
            len(similarities), 3, height=1.9 + 0.9 / len(similarities), sharex=True, sharey=True
        )
        for row, social in zip(rows, similarities, strict=True):
            panels = results[results["social"] == social]
            for axes, panel in zip(row, PANELS, strict=True):
                _draw_degrees(axes, panels[panels["panel"] == panel], social, panel)
            row[0].set_ylabel("Count")
        for axes in rows[-1]:
            axes.set_xlabel("Item degree")
        handles, labels = rows[0, 0].get_legend_handles_labels()
        figure.legend(handles, labels, loc="outside upper center", ncols=2, markerscale=2.5)
        show.figure(
            figure,
            results,
            anchor=DEGREE_FIGURES.get(dataset, f"paper1-degrees-{dataset}"),
            caption=f"{style.label(dataset)}: recommended items by training degree at "
            f"L = {length}, on one split. The dashed line is degree {COLD_DEGREE}, and the "
            "percentage is the share of list places up to it.",
            alt=f"Counts of list places and hits against item degree on {style.label(dataset)}, "
            "for preference alone, social similarity alone and the optimum.",
        )


def _draw_degrees(axes: Axes, counts: pd.DataFrame, social: str, panel: str) -> None:
    if counts.empty:
        axes.set_title(panel.capitalize())
        axes.text(0.5, 0.5, "Needs the\nsocial layer", ha="center", transform=axes.transAxes)
        return
    name = "" if social == NO_SOCIAL else f"{style.label(social)} "
    axes.set_title(
        f"{panel.capitalize()}\n{name}{setting(counts.iloc[0])}: {cold_share(counts):.2%}"
    )
    for unit, label, mark in ("places", "Places in lists", "o"), ("hits", "Hits", "^"):
        found = counts[counts[unit] > 0]
        axes.plot(found["degree"], found[unit], mark, markersize=2, label=label)
    # Linear below 1, so that items without training links have a place.
    axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    axes.set_yscale("log")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.minorticks_off()
    axes.axvline(COLD_DEGREE, color=style.GREY, linestyle="--", linewidth=1)
