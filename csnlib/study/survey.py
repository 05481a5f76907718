"""The saved seconds of methods, commands and chapters, on each network."""

import pandas as pd

from csnlib.study import show, style
from csnlib.study.timings import path_of

INTERFACES = {"python": "Python calls", "commands": "Commands", "chapters": "Chapters"}


def saved() -> pd.DataFrame:
    """What the survey last saved. ``seconds`` is empty where the network was refused."""
    return pd.read_csv(path_of("survey"))


def _heading(data: str, users: int) -> str:
    name = "Synthetic" if data.startswith("synthetic") else style.label(data)
    return f"{name} ({users:,})"


def _seconds(value: float) -> str:
    return format(value, ".1g" if value < 0.01 else ".2f" if value < 10 else ",.0f")


def show_tables(survey: pd.DataFrame) -> None:
    """A folded table for each interface, with the networks from large to small."""
    survey = survey.assign(network=list(map(_heading, survey["data"], survey["users"])))
    networks = survey.sort_values("users", ascending=False)["network"].unique()
    for interface, title in INTERFACES.items():
        rows = survey[survey["interface"] == interface]
        table = rows.pivot(index="work", columns="network", values="seconds")
        show.table(
            table.reindex(index=rows["work"].unique(), columns=networks),
            data=rows.drop(columns="network"),
            formats=dict.fromkeys(networks, _seconds),
            anchor=f"survey-{interface}",
            caption=f"Seconds for one run, on {show.listed(list(rows['machine'].unique()))}. "
            "Brackets hold the number of users. A dash marks work that the network does not allow.",
            fold=f"{title}: the seconds of each",
        )


def say_extremes(survey: pd.DataFrame, data: str) -> None:
    """The median and the slowest work on one network, through each interface."""
    timed = survey[survey["data"] == data].dropna(subset="seconds")
    parts = []
    for interface, title in INTERFACES.items():
        seconds = timed[timed["interface"] == interface].set_index("work")["seconds"]
        parts.append(
            f"- **{title}** take a median of {seconds.median():.1f} s. The slowest is "
            f"*{seconds.idxmax()}*, at {seconds.max():,.0f} s."
        )
    opening = f"On the {style.label(data)}, with {timed['users'].max():,} users:"
    show.say("\n".join([opening, "", *parts]))
