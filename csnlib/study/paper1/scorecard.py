"""Our value for each of paper 1's numbers, and the verdict on each of its claims."""

import pandas as pd

from csnlib.study.paper1 import baselines, choices, claims, degrees, grids, layers
from csnlib.study.paper1.design import METRICS, SETTING, Design
from csnlib.study.published import KEY, published_numbers
from csnlib.study.record import Sources
from csnlib.study.verdicts import Finding


def at_published_settings(repeats: pd.DataFrame) -> pd.DataFrame:
    """Ours on each split, for the numbers that the paper gives with their alpha and beta."""
    published = published_numbers(1).dropna(subset="alpha")[[*KEY, *SETTING]]
    return published.merge(_long(repeats, ["dataset", *SETTING]))


def in_three_way_tables(results: pd.DataFrame) -> pd.DataFrame:
    """Ours on each split for Tables 3–4, trained on 80% of the links as the paper states."""
    published = published_numbers(1, "Table 3", "Table 4")[KEY]
    stated = results[results["training"] == "80%"].rename(columns={"method": "case"})
    return published.merge(_long(stated, ["dataset", "case"]))


def _long(results: pd.DataFrame, cases: list[str]) -> pd.DataFrame:
    """One row for each metric. AUC stands once, at length 0, as among the published numbers."""
    ours = results.melt([*cases, "split", "length"], list(METRICS), "quantity", "ours")
    ours["length"] = ours["length"].where(ours["quantity"] != "auc", 0)
    return ours.drop_duplicates([*cases, "split", "length", "quantity"])


def numbers(sources: Sources, design: Design) -> pd.DataFrame:
    """Ours for every number but those that describe the data, as ``number_verdicts`` takes them."""
    cold = degrees.cold_shares(sources, design).rename(
        columns={"social": "case", "cold_share": "ours"}
    )
    frames = [
        at_published_settings(grids.hybrid_repeats(sources, design)),
        in_three_way_tables(baselines.three_way_results(sources, design)),
        cold.assign(source="Fig. 10", length=design.length, quantity="cold_share"),
    ]
    return pd.concat(frames, ignore_index=True)[[*KEY, "split", "ours"]].dropna(subset="ours")


def findings(sources: Sources, design: Design) -> list[Finding]:
    """The verdict on each claim, for each data set that can test it."""
    grid = grids.with_social(grids.hybrid_grid(sources, design))
    cells = grid[grid["length"] == design.length]
    named = grids.by_role(grid, grids.hybrid_repeats(sources, design), design.length)
    contrasts = grids.hybrid_contrasts(sources, design)
    curves = baselines.diffusion_curves(sources, design, baselines.LAMS)
    peaks = baselines.diffusion_peaks(sources, design, baselines.LAMS)
    return [
        *claims.mixes_layers(contrasts),
        *claims.social_matters_more(contrasts),
        *claims.rwr_beats_local(contrasts, choices.standard_form_contrast(sources, design)),
        *claims.same_optima(grid),
        *claims.larger_region(cells),
        *claims.edge_lines(cells),
        *claims.diversity_corner(cells),
        *claims.diversity_at_best_auc(named),
        *claims.hhp_rises(peaks, curves),
        *claims.bhc_falls(peaks, curves),
        *claims.pd_rises(peaks, curves),
        *claims.beats_md(
            baselines.three_way_contrasts(sources, design),
            baselines.three_way_results(sources, design),
        ),
        *claims.preference_rises(layers.preference_by_similarity(sources, design)),
        *claims.has_rich_club(layers.rich_club(sources, design)),
        *claims.cold_items(degrees.cold_shares(sources, design)),
        *claims.wider_coverage(named),
        *claims.higher_novelty(named),
    ]
