"""All that paper 2 and the shared data tables add to the scorecard."""

import pandas as pd

from csnlib.study.foundations import datasets
from csnlib.study.paper2 import experiments
from csnlib.study.paper2 import findings as judge
from csnlib.study.record import Sources
from csnlib.study.verdicts import Finding


def numbers(sources: Sources, *, seed: int = 0, splits: int = 10) -> pd.DataFrame:
    """Our value for each of paper 2's numbers but Table 1, on 80/20 splits."""
    degrees = experiments.training_degrees(sources, splits=splits, seed=seed)
    small = judge.small_degree_share(degrees).assign(source="Fig. 4", quantity="small_degree_share")
    tables = judge.table_numbers(experiments.method_table(sources, splits=splits, seed=seed))
    return pd.concat([tables, small], ignore_index=True)


def findings(sources: Sources, *, seed: int = 0, splits: int = 10) -> list[Finding]:
    """The verdict on each of paper 2's claims, for each data set that allows one."""
    results = experiments.method_table(sources, splits=splits, seed=seed)
    stated = experiments.stated_table(sources, splits=splits, seed=seed)
    gains = experiments.walk_gains(sources, splits=splits, seed=seed)
    return [
        *judge.stated_split(stated, results, 0.2),
        *judge.three_steps(experiments.three_steps_gain(sources, splits=splits, seed=seed)),
        *judge.step_patterns(experiments.step_grid(sources, seed=seed)),
        *judge.one_optimum(results),
        *judge.accuracy(gains),
        *judge.degree_effects(gains),
        *judge.diversity(
            results, experiments.reciprocity_control(sources, splits=splits, seed=seed)
        ),
        *datasets.random_sample(sources, seed=seed),
    ]
