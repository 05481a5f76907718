"""All that paper 2 and the shared data tables add to the scorecard."""

import pandas as pd

from csnlib.study.foundations import datasets
from csnlib.study.paper2 import experiments
from csnlib.study.paper2 import findings as judge
from csnlib.study.paper2.experiments import Design
from csnlib.study.record import Sources
from csnlib.study.verdicts import Finding


def numbers(sources: Sources, design: Design) -> pd.DataFrame:
    """Our value for each of paper 2's numbers but Table 1."""
    small = judge.small_degree_share(experiments.training_degrees(sources, design))
    tables = judge.table_numbers(experiments.method_table(sources, design))
    return pd.concat(
        [tables, small.assign(source="Fig. 4", quantity="small_degree_share")], ignore_index=True
    )


def findings(sources: Sources, design: Design) -> list[Finding]:
    """The verdict on each of paper 2's claims, for each data set that allows one."""
    results = experiments.method_table(sources, design)
    gains = experiments.walk_gains(sources, design)
    return [
        *judge.stated_split(experiments.stated_table(sources, design), results, design.test_share),
        *judge.three_steps(experiments.three_steps_gain(sources, design)),
        *judge.step_patterns(experiments.step_grid(sources, design)),
        *judge.one_optimum(results),
        *judge.accuracy(gains),
        *judge.degree_effects(gains),
        *judge.diversity(results, experiments.reciprocity_control(sources, design)),
        *datasets.random_sample(sources, seed=design.seed),
    ]
