import numpy as np
import pandas as pd
import pytest

import csnlib as csn
from csnlib.study.discrepancies import auc, cold_items, small_degrees
from csnlib.study.discrepancies.comparing import against_published, where_published
from csnlib.study.paper1.degrees import PANELS


def test_each_kind_of_rival_by_hand(monkeypatch):
    # Item 0 is collected and item 1 is the test item. It loses to 2, ties with 3, beats 4 and 5.
    scores = np.array([9.0, 2, 3, 2, 1, 0])
    degrees = np.array([[1, 1, 5, 3, 1, 1], [0, 1, 1, 0, 0, 1]])
    monkeypatch.setattr(auc, "CUT_OFFS", (1, 3))
    won, tied = auc.wins_and_ties(scores, np.arange(6) == 0, np.arange(6) == 1, degrees)
    assert won == pytest.approx([2 / 4, 2 / 6, 1 / 2, 1 / 3, 2 / 10, 0, 2 / 4])
    assert tied == pytest.approx([1 / 4, 2 / 6, 0, 1 / 3, 3 / 10, 3 / 4, 1 / 4])


def test_the_exact_reading_is_the_librarys_auc():
    split, method = csn.synthetic(users=60, items_per_user=5).split(), csn.UserCF()
    ours = auc.auc_by_reading(method, split).set_index(auc.READING)["ours"]
    (result,) = csn.evaluate(method, split).itertuples()
    assert ours[auc.EXACT] == pytest.approx(result.auc)
    absent_as_zero = ours["candidates", "half", "all users, absent 0"]
    assert absent_as_zero == pytest.approx(result.auc * result.users / 60)


def test_only_the_papers_data_sets_are_experimented_on():
    def listed(sources, seed):
        return pd.DataFrame({"dataset": sources, "seed": seed})

    mixed = where_published(listed, ["ciao", "epinions", csn.synthetic(users=60)], 3)
    assert mixed.to_dict("list") == {"dataset": ["epinions"], "seed": [3]}
    assert where_published(pytest.fail, ["ciao"], 3).empty


def test_cold_counts_by_hand():
    links = [(f"u{n}", "popular") for n in range(6)] + [("u0", "rare"), ("v", "x"), ("w", "x")]
    network = csn.Network.from_links(pd.DataFrame(links, columns=["user", "item"]))
    split = csn.Split.from_links(network, pd.DataFrame({"user": ["v"], "item": ["popular"]}))
    counts = cold_items.cold_counts(np.array([[0, 1], [0, -1]]), np.array([6, 7]), split)
    share = counts.set_index(cold_items.READING)["share"]
    assert share["list places", "training links"] == pytest.approx(1 / 3)
    assert share["listed items", "training links"] == 1 / 2
    assert share["hits", "training links"] == 0
    assert share["hits", "test links"] == 1


@pytest.mark.parametrize(("optimum", "meets"), [(0.3, "A B C D"), (0.7, "A B C"), (0.1, "A B D")])
def test_statements_about_cold_items(optimum, meets):
    panels = pd.DataFrame(
        {"social": social, "panel": panel, "share": share, "number": 100 * share}
        for social, alone in {"rwr": 0.4, "lin": 0.56, "lout": 0.6}.items()
        for panel, share in zip(PANELS, [0.2, alone, optimum], strict=True)
    )
    assert cold_items.statements(panels, 0.57)["meets"] == meets


def test_slips_of_the_pen():
    assert small_degrees.swapped_digits("0.2336") == [0.3236, 0.2363]
    assert small_degrees.is_a_share_of(0.667, 3, 0.0005)
    assert not small_degrees.is_a_share_of(0.666, 3, 0.0005)


def test_only_the_papers_data_meet_published_values():
    ours = pd.DataFrame(
        {"dataset": ["friendfeed", "synthetic"], "quantity": "small_degree_share", "ours": 0.615}
    ).assign(reading="any", split=0)
    assert list(against_published(2, ours)["dataset"]) == ["friendfeed"]
    assert against_published(2, ours[1:]).empty


@pytest.mark.parametrize("items", range(3000, 3020))
def test_the_first_item_past_a_cut_is_never_listed(items):
    scores, place = -np.arange(items, dtype=float), auc.RIVALS.index("ranking cut at 1000")
    nothing, degrees = np.zeros(items, bool), np.ones((2, items))
    last, past = (
        auc.wins_and_ties(scores, nothing, np.arange(items) == above, degrees)[0, place]
        for above in (999, 1000)
    )
    assert (last, past) == pytest.approx((1 - 999 / (items - 1), 0))
