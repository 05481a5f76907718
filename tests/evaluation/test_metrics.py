"""Hand-worked cases, and each edge of the metrics' conventions."""

import numpy as np
import pytest
from plain import Table, pairs

import csnlib as csn
from csnlib.evaluation.lists import top_lists
from csnlib.evaluation.metrics import EmptyMeanWarning


def split_of(train, test, items=""):
    return csn.Split.from_links(
        csn.Network.from_links(pairs(train), items=list(items)), pairs(test)
    )


def test_all_metrics_of_two_users():
    split = split_of("a:p b:p b:q c:q c:r", "a:q a:t b:t", "s")
    #                p  q  r  s  t
    scores = Table([[9, 4, 3, 2, 1], [9, 9, 2, 1, 3], [0, 0, 0, 0, 0]])
    found = csn.evaluate(scores, split, 2).iloc[0]
    # a's list is q, r, with test items ranked 1 and 4 of 4. b's is t, r, with rank 1 of 3.
    assert found.drop(["method", "split", "length"]).to_dict() == pytest.approx(
        {
            "precision": 1 / 2,
            "recall": (1 / 2 + 1) / 2,
            "f1": (2 / 4 + 2 / 3) / 2,
            "auc": (1 / 2 + 1) / 2,
            "ranking_score": (1 / 4 + 4 / 4 + 1 / 3) / 3,
            "hamming": 1 / 2,
            "novelty": (2 + 1 + 0 + 1) / 4,
            "coverage": 3 / 5,
            "ndcg": (1 / (1 + 1 / np.log2(3)) + 1) / 2,
            "unscored": 0,
            "users": 2,
        }
    )


@pytest.mark.parametrize("size", [1e-200, 1, 1e200, -1])
@pytest.mark.parametrize(("gap", "hits", "rank"), [(1e-13, 1 / 3, 3), (1e-9, 0, 4)])
def test_ties_are_relative_and_take_their_expected_value(size, gap, hits, rank):
    split = split_of("a:p", "a:t", "qrs")
    above = size + abs(size) * gap
    scores = Table([[0, size + abs(size), above, above, size]])
    found = csn.evaluate(scores, split, 2, per_user=True).iloc[0]
    assert (found.recall, found.ranking_score) == pytest.approx((hits, rank / 4))


def test_a_list_longer_than_the_candidates_keeps_its_denominator():
    found = csn.evaluate(csn.UserCF(), split_of("a:p b:p", "a:q b:q", "r"), 10**6).iloc[0]
    assert (found.precision, found.recall) == (1e-6, 1)
    assert found.hamming == pytest.approx(1 - 2e-6, abs=1e-12)


def test_a_user_with_only_test_candidates_is_left_out_of_auc():
    split = split_of("a:p", "a:q b:p")
    assert csn.evaluate(Table([[0, 0], [2, 1]]), split).auc[0] == 1


def test_a_mean_over_nothing_is_empty_with_a_note():
    with pytest.warns(EmptyMeanWarning) as notes:
        found = csn.evaluate(csn.UserCF(), split_of("a:p", "a:q"))
    assert found[["auc", "hamming"]].isna().all(axis=None)
    assert sorted(str(note.message).split()[0] for note in notes) == ["auc", "hamming"]


@pytest.mark.parametrize(
    "method", [csn.HHP(0), csn.HHP(1), csn.BHC(0), csn.PreferentialDiffusion()]
)
def test_an_item_without_training_links_is_a_candidate_that_scores_zero(method):
    split = split_of("a:p b:p b:q", "a:new")
    assert method.fit(split.train).scores([0])[0, 0] == 0
    assert csn.evaluate(method, split, per_user=True).ranking_score[0] == 1


def test_a_test_user_without_training_links_is_evaluated_by_chance():
    found = csn.evaluate(csn.UserCF(), split_of("a:p a:q a:r a:s", "new:p"), 1, per_user=True)
    assert found.loc[0, ["user", "degree", "unscored"]].tolist() == ["new", 0, 1]
    assert found.loc[0, ["precision", "auc", "ranking_score"]].tolist() == [1 / 4, 1 / 2, 2.5 / 4]


def test_no_test_links_and_leaks_are_errors():
    with pytest.raises(csn.CsnError, match="no test links"):
        split_of("a:p", "")
    with pytest.raises(csn.CsnError, match=r"both.*user 'a' with item 'p'"):
        split_of("a:p a:q", "a:p")


@pytest.mark.parametrize("length", [0, -1, 2.5, float("nan"), "10", []])
def test_bad_lengths_are_refused(length):
    with pytest.raises(csn.CsnError, match="length"):
        csn.evaluate(csn.UserCF(), split_of("a:p", "a:q"), length)


def test_tied_optima_go_to_the_smallest_parameters():
    split = split_of("a:p b:p b:q c:r", "a:q c:p")
    results = csn.sweep(csn.Hybrid, split, alpha=[3, 1, 2], beta=0, lengths=[1, 2])
    assert csn.best(results, "precision", by="length").alpha.tolist() == [1, 1]
    results["ranking_score"] = np.repeat([0.2, 0.3, 0.1], 2)
    assert csn.best(results, "ranking_score").alpha.tolist() == [2]


@pytest.mark.parametrize("score", [0, 1])
def test_ties_in_lists_fall_evenly_and_follow_the_seed(score):
    users = [f"{number}:own" for number in range(4000)]
    network = csn.Network.from_links(pairs(" ".join(users)), items=list("abcdefgh"))
    level = Table(np.full((4000, 9), score))
    items, _ = top_lists(level, network, range(4000), 2)
    counts = np.bincount(items.ravel())
    assert len(counts) == 8
    assert np.abs(counts - 1000).max() < 4 * np.sqrt(4000 * 1 / 4 * 3 / 4)
    assert (top_lists(level, network, [7, 3], 5)[0][:, :2] == items[[7, 3]]).all()
    assert (top_lists(level, network, range(4000), 2, seed=1)[0] != items).mean() > 0.8
