from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from stand_ins import stand_in_friendfeed

import csnlib as csn
from csnlib.study import record, scorecard
from csnlib.study.foundations import experiments as foundations
from csnlib.study.paper2 import experiments, findings, plots, report
from csnlib.study.paper2.by_hand import transition_matrix, walk_steps
from csnlib.study.published import published_claims

SMALL = experiments.Design(splits=2, lams=[0.0, 0.3])


def verdicts(found):
    return {finding.claim: finding.verdict for finding in found}


def test_the_papers_worked_example():
    network = csn.load("figure1")
    assert walk_steps(transition_matrix(network, 0.5), "U3", 2).loc[2, "O5"] == pytest.approx(
        1 / 12
    )
    assert not walk_steps(transition_matrix(network, 0), "U3", 20)["O5"].any()


@pytest.mark.parametrize("steps", [1, 2, 3, 6])
def test_the_matrix_agrees_with_the_engine_where_users_lack_items_or_leaders(steps):
    network = csn.synthetic(users=30, items_per_user=2, leaders_per_user=1).split(0.5).train
    users = len(network.users)
    assert (network.user_degrees == 0).any() and (network.social.sum(axis=1) == 0).any()
    chances = np.linalg.matrix_power(transition_matrix(network, 0.3), steps)[:users, users:]
    scores = csn.BiasedRandomWalk(lam=0.3, steps=steps).fit(network).scores(np.arange(users))
    np.testing.assert_allclose(scores, chances, atol=1e-12)


def test_the_two_thinned_layers_differ_in_reciprocity_alone():
    network = csn.synthetic(users=1000)
    layers = experiments.thinned_layers(network.social, seed=0)
    one_way, thinned = (csn.describe(replace(network, social=layer)) for layer in layers.values())
    assert one_way["social_links"] == (network.social + network.social.T).nnz / 2
    assert thinned["social_links"] == pytest.approx(one_way["social_links"], rel=0.03)
    assert one_way["reciprocity"] == 0
    assert thinned["reciprocity"] == pytest.approx(csn.describe(network)["reciprocity"], abs=0.02)
    assert all((layer > network.social).nnz == 0 for layer in layers.values())


def test_degrees_pool_back_to_the_overall_ranking_score():
    network = csn.synthetic(users=80)
    pooled = experiments.pooled_ranking(experiments.ranking_by_degree(network, SMALL), ["method"])
    overall = findings.at_best_lam(experiments.method_table(network, SMALL))
    expected = overall.groupby("method")["ranking_score"].mean()
    np.testing.assert_allclose(pooled["ranking_score"], expected, rtol=1e-6)


def test_the_best_lam_is_above_zero_even_where_mass_diffusion_wins():
    results = pd.DataFrame({"lam": [0, 0.1, 0.2], "ranking_score": [0.1, 0.3, 0.2]})
    assert experiments.best_lam(results) == 0.2


@pytest.mark.parametrize(
    ("scores", "alternation", "longer"),
    [
        ([0.3, 0.1, 0.25, 0.2, 0.28], "reproduced", "reproduced"),
        ([0.3, 0.1, 0.2, 0.25, 0.28], "differs", "reproduced"),
        ([0.3, 0.2, 0.25, 0.1, 0.28], "reproduced", "differs"),
        ([0.3, 0.2], "not testable here", "not testable here"),
    ],
)
def test_patterns_over_steps(scores, alternation, longer):
    grid = pd.DataFrame({"ranking_score": scores, "steps": range(2, 2 + len(scores))})
    found = verdicts(findings.step_patterns(grid.assign(dataset="own", lam=0.5)))
    assert found == {"alternation": alternation, "longer-is-worse": longer}


@pytest.mark.parametrize(
    ("one_way", "expected"), [(0.002, "reproduced"), (0.012, "close"), (0.019, "differs")]
)
def test_reciprocity_explains_only_a_loss_that_goes_with_it(one_way, expected):
    rows = [("md", np.nan, 0.7), ("brw", 0.3, 0.68)]
    results = pd.DataFrame(rows, columns=["method", "lam", "hamming"])
    control = pd.DataFrame({"layer": ["one way", "thinned"], "loss": [one_way, 0.02]})
    cases = pd.DataFrame({"split": range(5), "dataset": "own", "ranking_score": 0.2})
    found = findings.diversity(*(frame.merge(cases, how="cross") for frame in (results, control)))
    assert verdicts(found) == {"lower-diversity": "reproduced", "reciprocity": expected}


def test_smaller_than_ten_leaves_out_ten():
    degrees = pd.DataFrame(
        {"degree": [9, 10, 11], "users": [1, 2, 5], "dataset": "own", "split": 0}
    )
    assert findings.small_degree_share(degrees)["ours"].item() == 1 / 8


def test_random_lists_have_the_precision_of_chance():
    network = csn.synthetic(users=80)
    split = network.split(0.2, 0)
    hidden = split.test.sum(axis=1)
    chance = (hidden / (len(network.items) - split.train.user_degrees))[hidden > 0].mean()
    results = foundations.yardsticks(network, splits=1).set_index("method")
    assert results.loc["Random items", "precision"] == pytest.approx(chance)


def test_without_a_social_layer_the_rest_is_shown_and_nothing_is_published(said):
    network = replace(csn.synthetic(users=80), social=None, name="own")
    results = experiments.method_table(network, SMALL)
    plots.steps_and_lam(experiments.step_grid(network, SMALL))
    plots.metrics_against_lam(results)
    report.method_tables({0.2: results})
    page = " ".join(said)
    assert "needs the social file" in page and ">UCF<" in page
    assert "Biased walk" not in page and "Published" not in page
    judged = scorecard.claims(network, scorecard.Designs.of(), papers=[2])
    assert set(judged["verdict"]) == {"not testable here"}


def test_friendfeed_fills_in_once_its_social_file_is_there(monkeypatch, tmp_path):
    stand_in_friendfeed(monkeypatch, tmp_path / "data")
    # The stand-in's ratings are not those of the record, which would therefore be replayed.
    monkeypatch.setattr(record, "record_folder", lambda: tmp_path)
    results = experiments.method_table("friendfeed", experiments.Design())
    assert findings.table_verdicts(results)["ours"].notna().all()
    judged = scorecard.claims("friendfeed", scorecard.Designs.of(), papers=[2])
    assert len(judged) == len(published_claims(2))
    assert not judged["evidence"].str.contains("social layer").any()


@pytest.mark.filterwarnings("error")
def test_one_split_gives_a_table_without_a_spread(said):
    results = experiments.method_table(csn.synthetic(users=80), replace(SMALL, splits=1))
    report.method_tables({0.2: results})
    cells = said[0].split("<figcaption>")[0]
    assert f">{results['precision'][0]:.4f}<" in cells and "±" not in cells


def test_a_tick_marks_the_entries_that_are_reproduced(said):
    ours = {"ranking_score": 0.172, "precision": 0.021, "recall": 0.5, "f1": 0.5, "hamming": 0.5}
    results = pd.DataFrame({"split": range(5), "lam": np.nan, **ours})
    report.method_tables({0.2: results.assign(dataset="epinions", method="md", length=20)})
    assert said[0].count("✓") == 1
    assert "✓ 0.1720" in said[0]


def test_a_large_but_unclear_cure_is_no_support_and_its_interval_shows_why():
    rows = [("md", np.nan, 0.7), ("brw", 0.3, 0.68)]
    results = pd.DataFrame(rows, columns=["method", "lam", "hamming"])
    cases = pd.DataFrame({"split": range(2), "dataset": "own", "ranking_score": 0.2})
    control = pd.DataFrame({"layer": ["one way", "thinned"]}).merge(cases, how="cross")
    control["loss"] = [0.0, 0.01, 0.02, 0.02]
    _, found = findings.diversity(results.merge(cases, how="cross"), control)
    # The mean is 0.015 and its standard error 0.005; t has one degree of freedom: 12.706.
    assert found.verdict == "differs"
    assert "+0.0150 (−0.0485 to +0.0785)" in found.evidence
