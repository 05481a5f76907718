from dataclasses import replace
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest

import csnlib as csn
from csnlib.data.network import keep_entries
from csnlib.data.time_splits import split_at, validation_split
from csnlib.selection.comparison import METHODS
from csnlib.selection.tuning import BUDGET, GRIDS


@pytest.fixture(scope="module")
def network():
    return csn.synthetic(users=120, items_per_user=12, seed=2)


@pytest.fixture(scope="module")
def comparison(network):
    return csn.compare(network.split())


class Tilt:
    """Popularity, or its opposite. It keeps the networks that it was fitted on."""

    grid: ClassVar = {"sign": [-1, 1]}
    seen: ClassVar = []

    def __init__(self, sign=-1):
        self.sign = sign

    def fit(self, network):
        self.degrees = network.item_degrees
        self.seen.append(network)

    def scores(self, users):
        return np.tile(self.sign * self.degrees, (len(users), 1))


def test_test_links_cannot_change_what_is_picked(network, comparison):
    split = network.split()
    unlinked = np.argwhere(network.ratings.toarray() == 0)
    rows, columns = np.random.default_rng(0).permutation(unlinked)[:300].T
    links = pd.DataFrame({"user": network.users[rows], "item": network.items[columns]})
    other = csn.compare(csn.Split.from_links(split.train, links))

    picks = ["method", "setting", "validation"]
    assert list(comparison.results["method"]) == list(METHODS)
    pd.testing.assert_frame_equal(other.results[picks], comparison.results[picks])
    assert other.summary["reference"][0] == comparison.summary["reference"][0]
    assert (other.results["precision"] != comparison.results["precision"]).all()


def test_auto_alone_picks_as_it_does_in_a_comparison(network, comparison):
    split = network.split()
    assert csn.Auto().choose(split.train) == csn.tune("auto", split)
    alone = csn.evaluate(csn.Auto(), split)["ndcg"][0]
    assert comparison.results.set_index("method")["ndcg"]["auto"] == pytest.approx(alone)


def test_the_best_on_validation_is_refitted_and_tested(network, comparison):
    split = network.split()
    grid = csn.sweep("hhp", validation_split(split), **GRIDS["hhp"])
    lam = grid["lam"][grid["precision"].round(10).idxmax()]
    row = comparison.results.set_index("method").loc["hhp"]
    assert row["setting"] == f"lam={lam:g}"
    assert row["precision"] == pytest.approx(csn.evaluate(csn.HHP(lam), split)["precision"][0])


def test_the_summary_is_ranked_and_keeps_to_the_budget(comparison):
    summary = comparison.summary.set_index("method")
    assert summary["precision"].is_monotonic_decreasing
    assert comparison.results["tried"].max() == BUDGET
    gaps = summary["precision"] - summary["precision"][summary["reference"].iloc[0]]
    np.testing.assert_allclose(summary["difference"].fillna(0), gaps, atol=1e-12)
    assert summary["outcome"]["popularity"] == "worse"


def test_an_own_class_is_tuned_over_its_grid(network):
    splits = [network.split(seed=seed) for seed in (0, 1)]
    result = csn.compare(splits, [Tilt, "popularity"], reference="popularity")
    assert list(result.results.query("method == 'Tilt'")["setting"]) == ["sign=1"] * 2
    assert result.summary.set_index("method")["difference"]["Tilt"] == 0


def test_a_split_by_time_is_tuned_on_its_latest_training_links(network):
    times = np.random.default_rng(0).permutation(network.ratings.nnz).astype(float)
    split = split_at(replace(network, times=times), 800)
    Tilt.seen.clear()
    csn.compare(split, Tilt)
    assert [sorted(each.times) for each in Tilt.seen] == [list(range(n)) for n in (701, 701, 801)]


def test_made_methods_are_used_as_they_are(network):
    result = csn.compare(network.split(), [csn.HHP(0.05), csn.HHP(0.95)], metric="ranking_score")
    assert set(result.summary["method"]) == {"hhp lam=0.05", "hhp lam=0.95"}
    assert result.summary["ranking_score"].is_monotonic_increasing


def test_without_a_social_layer_some_methods_are_left_out(network, caplog):
    result = csn.compare(replace(network, social=None).split())
    assert set(METHODS) - set(result.summary["method"]) == {"brw", "social-ease"}
    assert "brw, social-ease" in caplog.text


@pytest.mark.filterwarnings("ignore:hamming is empty")
def test_one_test_user_gives_no_verdict(network):
    split = network.split()
    one = replace(split, test=keep_entries(split.test, np.arange(split.test.nnz) == 0))
    assert set(csn.compare(one, ["md", "ucf"]).summary["outcome"]) == {"reference", "unclear"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"methods": ["md", "eaze"]}, "Did you mean 'ease'"),
        ({"methods": ["md", "md"]}, "given twice"),
        ({"methods": []}, "at least one"),
        ({"methods": ["md"], "reference": "ucf"}, "Unknown reference"),
        ({"methods": ["md"], "metric": "hamming"}, "Unknown metric"),
        ({"methods": ["md"], "length": 0}, "length must be"),
        ({"methods": [type("Wide", (Tilt,), {"grid": {"sign": range(25)}})]}, "limit is 24"),
    ],
)
def test_mistakes_are_named(network, arguments, message):
    with pytest.raises(csn.CsnError, match=message):
        csn.compare(network.split(), **arguments)


def test_splits_must_be_splits_with_their_own_seeds(network):
    with pytest.raises(csn.CsnError, match="needs splits"):
        csn.compare(network)
    with pytest.raises(csn.CsnError, match="same seed"):
        csn.compare([network.split(), network.split()])
