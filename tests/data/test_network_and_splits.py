import pandas as pd
import plain
import pytest

import csnlib as csn


def link_set(network, matrix=None):
    return set(network.links(matrix).itertuples(index=False))


def test_ids_are_text_and_a_repeated_pair_is_one_link_at_its_earliest_time():
    ratings = plain.pairs("7:x 007:x 7:x 7:a").assign(time=[5, 1, 3, 9])
    network = csn.Network.from_links(ratings, plain.pairs("7:7 7:NA 7:NA", "leader"))
    assert list(network.users) == ["007", "7", "NA"]
    assert network.links().to_numpy().tolist() == [["007", "x", 1], ["7", "a", 9], ["7", "x", 3]]
    assert network.social.toarray().tolist() == [[0, 0, 0], [0, 1, 1], [0, 0, 0]]


@pytest.mark.parametrize("seed", range(5))
def test_a_split_parts_the_links_by_the_seed_alone(seed):
    network = plain.random_network(seed)
    split = network.split(0.25, seed)
    train, test = link_set(split.train), link_set(network, split.test)
    assert len(test) == round(0.25 * network.ratings.nnz)
    assert train | test == link_set(network)
    assert not train & test
    assert split.train.item_degrees.sum() == len(train)

    shuffled = pd.concat([network.links(), network.links()[:3]]).sample(frac=1, random_state=0)
    again = csn.Network.from_links(shuffled).split(0.25, seed)
    assert link_set(again.train, again.test) == test
    assert link_set(network, network.split(0.25, seed + 1).test) != test


def test_a_three_way_split():
    network = plain.random_network(1)
    three = network.split_three(0.1, 0.2, seed=3)
    train, validation = link_set(three.tuning.train), link_set(network, three.tuning.test)
    test = link_set(network, three.final.test)
    sizes = [round(share * network.ratings.nnz) for share in (0.1, 0.2)]
    assert [len(validation), len(test), len(train)] == [*sizes, network.ratings.nnz - sum(sizes)]
    assert train | validation | test == link_set(network)
    assert link_set(three.refitted.train) == train | validation
    assert test == link_set(network, network.split(0.2, seed=3).test)


@pytest.mark.parametrize(
    "options",
    [{"test_share": 0}, {"test_share": 1}, {"test_share": 20}, {"seed": -1}, {"seed": 0.5}],
)
def test_bad_shares_and_seeds_are_refused(options):
    with pytest.raises(csn.CsnError, match=f"{next(iter(options))} must be"):
        plain.random_network(0).split(**options)
