"""The benchmarks' saved figures. They depend on the machine, so they are not in the record."""

from pathlib import Path

import pandas as pd

from csnlib.resources import project_root
from csnlib.study import show, style


def path_of(topic: str) -> Path:
    """Where a topic's figures are saved."""
    return project_root() / "data" / "timings" / f"{topic}.csv"


def saved(topic: str) -> pd.DataFrame:
    """What the benchmarks of ``engine`` or ``auto`` last saved, and whether each target was met."""
    figures = pd.read_csv(path_of(topic))
    missed = (figures["value"] < figures["least"]) | (figures["value"] > figures["most"])
    return figures.assign(missed=missed)


def value_of(figures: pd.DataFrame, measure: str) -> float:
    """The first figure with this measure."""
    return float(figures.loc[figures["measure"] == measure, "value"].iloc[0])


def plot_speed_ups(figures: pd.DataFrame) -> None:
    """How many times as fast as each rival the engine is."""
    rows = figures[figures["measure"].str.startswith("speed against")]
    rivals = rows["measure"].str.removeprefix("speed against ")
    works = list(rows["work"].unique())
    groups = rows.groupby("work")["work"]
    places = (
        rows["work"].map(works.index)
        + (groups.cumcount() - (groups.transform("size") - 1) / 2) * 0.32
    )
    fig, axes = style.panels(1, 1, height=4.6)
    ax = axes[0, 0]
    for rival, colour in zip(rivals.unique(), style.COLOURS, strict=False):
        own = rivals == rival
        bars = ax.barh(places[own], rows["value"][own], height=0.3, color=colour, label=rival)
        ax.bar_label(bars, fmt="{:.0f}×", padding=2)
    ax.set_yticks(range(len(works)), [work.replace(", ", ",\n", 1) for work in works])
    ax.set(xlabel="Times as fast, for each setting", xlim=(0, rows["value"].max() * 1.15))
    ax.invert_yaxis()
    ax.grid(axis="y", visible=False)
    fig.legend(loc="outside upper center", ncols=2, title="Against")
    show.figure(
        fig,
        rows,
        anchor="engine-speed",
        caption="The engine against other ways to get the same answer on Epinions.",
        alt="Bars that show how many times as fast as each rival the engine is, for each task.",
    )


def show_figures(figures: pd.DataFrame, anchor: str, note: str, fold: str | None = None) -> None:
    """Every figure beside its target."""
    targets = figures["least"].map("≥ {:g}".format).where(figures["least"].notna(), "")
    targets += figures["most"].map("≤ {:g}".format).where(figures["most"].notna(), "")
    spaces = figures["unit"].map(lambda unit: "" if unit in "×%" else " ")
    table = pd.DataFrame(
        {
            "Work": figures["work"],
            "Measure": figures["measure"],
            "Result": figures["value"].map("{:.3g}".format) + spaces + figures["unit"],
            "Target": targets + figures["missed"].map({True: ", missed", False: ""}),
            "Ours, s": figures["ours_seconds"],
            "Theirs, s": figures["theirs_seconds"],
        }
    )
    show.table(
        table.dropna(axis=1, how="all"),
        anchor=anchor,
        caption=f"Measured on {show.listed(list(figures['machine'].unique()))}. {note}",
        formats={"Ours, s": ".3g", "Theirs, s": ".3g"},
        data=figures,
        fold=fold,
    )
