"""Paper 1's verdicts follow the results, and its figures fill in when a social file arrives."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from stand_ins import stand_in_friendfeed

from csnlib.study import wording
from csnlib.study.foundations import datasets, experiments
from csnlib.study.paper1 import (
    baselines,
    claims,
    degrees,
    grid_plots,
    grids,
    layers,
    plots,
    scorecard,
    surfaces,
    tables,
)
from csnlib.study.paper1.design import METRICS, SIMILARITIES, Design
from csnlib.study.published import KEY, published_claims, published_numbers
from csnlib.study.verdicts import CLOSE, DIFFERS, NOT_TESTABLE, REPRODUCED, number_verdicts

SMALL = Design(alphas=[1, 2], betas=[0.5, 1], splits=2)


def made_grid(value):
    rows = [
        {"dataset": "made", "social": social, "alpha": alpha, "beta": beta, "length": 10}
        | dict.fromkeys(METRICS, float(value(social, alpha, beta)))
        for social, alpha, beta in product(SIMILARITIES, range(4), range(4))
    ]
    return pd.DataFrame(rows)


def verdict(findings):
    (finding,) = findings
    return finding.verdict


def test_each_published_number_stands_once():
    numbers = published_numbers(1)
    assert not numbers.duplicated(KEY).any()
    counts = numbers["source"].value_counts()
    assert counts[["Table 1", "Table 2", "Table 3", "Table 4"]].tolist() == [12, 60, 10, 10]


def test_the_record_has_five_splits_of_ours_for_every_number_on_epinions(monkeypatch):
    monkeypatch.setenv("CSN_RECORDED", "1")
    published = published_numbers(1).query("dataset == 'epinions' and source != 'Table 1'")
    ours = [
        datasets.numbers(experiments.statistics("epinions")),
        scorecard.numbers("epinions", Design()),
    ]
    verdicts = number_verdicts(published, pd.concat(ours))
    exact = verdicts["source"] == "Section 2.1"
    assert verdicts.loc[exact, "ours"].tolist() == [7, 7, 26]
    assert set(verdicts.loc[~exact, "splits"]) == {5}


def test_lines_are_found_at_the_edges_that_have_them():
    def lined(social, alpha, beta):
        return alpha + beta + 4 * (alpha > 0) + 4 * (beta > 0 and social != "rwr")

    rwr = made_grid(lined).query("social == 'rwr'")
    assert [surfaces.edge_jump(rwr, exponent) for exponent in ("alpha", "beta")] == [5, 1]
    assert verdict(claims.edge_lines(made_grid(lined))) == REPRODUCED
    assert verdict(claims.edge_lines(made_grid(lambda _, alpha, beta: alpha + beta))) == DIFFERS
    assert verdict(claims.edge_lines(made_grid(lined).query("beta < 2"))) == NOT_TESTABLE


@pytest.mark.parametrize(
    ("judge", "value", "expected"),
    [
        (claims.diversity_corner, lambda s, a, b: a + b, REPRODUCED),
        (claims.diversity_corner, lambda s, a, b: 100 + a - b, CLOSE),
        (claims.diversity_corner, lambda s, a, b: 3 + a - b, DIFFERS),
        (claims.larger_region, lambda s, a, b: s == "rwr" or b == 0, REPRODUCED),
        (claims.larger_region, lambda s, a, b: s == "lin" or b == 0, DIFFERS),
        (claims.same_optima, lambda s, a, b: a - b * len(s), REPRODUCED),
        (claims.same_optima, lambda s, a, b: a if s == "lin" else b, DIFFERS),
        (claims.same_optima, lambda s, a, b: a, NOT_TESTABLE),
    ],
)
def test_verdicts_on_the_grid(judge, value, expected):
    assert verdict(judge(made_grid(value))) == expected


@pytest.mark.parametrize(
    ("hybrid", "coverage", "novelty"),
    [([3, 3], REPRODUCED, DIFFERS), ([4, 1], CLOSE, DIFFERS), ([1, 1], DIFFERS, REPRODUCED)],
)
def test_more_coverage_is_better_and_a_higher_mean_degree_is_not(hybrid, coverage, novelty):
    values = [*hybrid, 2, 2, 9, 9]
    named = pd.DataFrame(
        product(["made"], ["rwr", grids.PREFERENCE_ALONE, grids.TUNED_PREFERENCE], [1, 2]),
        columns=["dataset", "role", "split"],
    ).assign(coverage=values, novelty=values)
    assert verdict(claims.wider_coverage(named)) == coverage
    assert verdict(claims.higher_novelty(named)) == novelty


@pytest.mark.parametrize(
    ("difference", "outcome", "hamming", "expected"),
    [
        (0.1, "better", 0.6, REPRODUCED),
        (0.1, "unclear", 0.6, CLOSE),
        (-0.1, "unclear", 0.6, DIFFERS),
        (0.1, "better", 0.4, DIFFERS),
    ],
)
def test_beating_md_takes_all_five_metrics(difference, outcome, hamming, expected):
    common = {"dataset": "made", "training": "80%"}
    contrasts = pd.DataFrame(
        {"metric": METRICS[:4], "difference": [0.1] * 3 + [difference], "low": 0, "high": 1}
    ).assign(outcome=["better"] * 3 + [outcome], **common)
    results = pd.DataFrame({"method": ["md", "hybrid"], "hamming": [0.5, hamming], "split": 0})
    assert verdict(claims.beats_md(contrasts, results.assign(**common))) == expected


@pytest.mark.parametrize(
    ("peak", "outcome", "difference", "expected"),
    [
        (1, "unclear", 0, REPRODUCED),
        (0.9, "unclear", 0.1, CLOSE),
        (0.9, "better", 0.02, DIFFERS),
        (0.5, "better", 0.03, DIFFERS),
    ],
)
def test_a_trend_fails_only_when_its_peak_is_clearly_higher(peak, outcome, difference, expected):
    row = {"dataset": "made", "method": "hhp", "peak": peak, "end": 1, "outcome": outcome}
    peaks = pd.DataFrame([row]).assign(difference=difference, low=0, high=0.2)
    curves = pd.DataFrame({"dataset": "made", "method": "hhp", "auc": [0.4, 0.9]})
    assert verdict(claims.hhp_rises(peaks, curves)) == expected


@pytest.mark.parametrize(
    ("values", "expected"),
    [([0.0583, 0.0582], "is about +0.058"), ([0.04, -0.01], "runs from −0.010 to +0.040")],
)
def test_a_range_whose_ends_print_alike_is_one_number(values, expected):
    assert wording.span(pd.Series(values), "+.3f") == expected


def test_the_halves_of_the_pairs_share_the_middle_bin():
    bins = pd.DataFrame(
        {"similarity": [0, 0.1, 0.2, 0.3], "pairs": [50, 1, 2, 1], "preference": [9, 1, 2, 4]}
    )
    assert claims.preference_ratio(bins) == pytest.approx((2 + 4) / (1 + 2))


def test_synthetic_data_tests_every_claim_and_meets_no_published_value(said):
    findings = scorecard.findings("synthetic", SMALL)
    assert sorted(found.claim for found in findings) == sorted(published_claims(1)["claim"])
    grid, repeats = grids.hybrid_grid("synthetic", SMALL), grids.hybrid_repeats("synthetic", SMALL)
    grid_plots.heat_maps(grid, "precision", 10)
    tables.table2(grid, repeats, 10)
    assert tables.published_verdicts(repeats, "Fig. 6", "Section 3.1").empty
    tables.three_way_tables(baselines.three_way_results("synthetic", SMALL))
    page = "".join(said)
    assert "Our optimum" in page
    assert not any(words in page for words in ("Published", "paper's", "Paper 1, Table"))


@pytest.mark.parametrize("has_social", [True, False])
def test_friendfeed_fills_in_with_its_social_file(monkeypatch, tmp_path, said, has_social):
    stand_in_friendfeed(monkeypatch, tmp_path / "data")
    if not has_social:
        (tmp_path / "data" / "friendfeed" / "social_data.txt").unlink()
    name = "friendfeed"
    grid, repeats = grids.hybrid_grid(name, SMALL), grids.hybrid_repeats(name, SMALL)
    grid_plots.heat_maps(grid, "precision", 10)
    tables.three_way_tables(baselines.three_way_results(name, SMALL))
    plots.preference_curves(layers.preference_by_similarity(name, SMALL))
    plots.ego_ring(layers.ego_network(name, SMALL))
    plots.rich_clubs(layers.rich_club(name, SMALL))
    plots.degree_panels(degrees.listed_degrees(name, SMALL), 10)
    assert sum("no social file" in item for item in said) == (not has_social)
    assert sum("<img" in item for item in said) == (5 if has_social else 2)
    assert "0.0301" in said[3]
    cells = tables.optima_beside_published(grid, repeats).dropna(subset="published")
    assert len(cells) == 30
    assert len(scorecard.findings(name, SMALL)) == (17 if has_social else 3)
    np.testing.assert_array_equal(cells["ours"].notna(), has_social | (cells["beta"] == 0))
