import numpy as np
import plain
import pytest

import csnlib as csn

SPLIT = plain.random_network(3).split(0.3)


class Damped:
    """Keeps what it learns, as scikit-learn's models do, and returns nothing from fit."""

    def __init__(self, lam=1.0):
        self.lam = lam

    def fit(self, network):
        self.table = plain.bhc(network.ratings.toarray(), None, self.lam)

    def scores(self, users):
        return self.table[users]


def test_an_own_method_is_swept_like_a_built_in_one():
    own = csn.sweep(Damped, SPLIT, lam=[0.2, 0.9], lengths=[2, 5])
    built_in = csn.sweep(csn.BHC, SPLIT, lam=[0.2, 0.9], lengths=[2, 5])
    assert set(own.method) == {"Damped"}
    np.testing.assert_allclose(own.iloc[:, 1:], built_in.iloc[:, 1:])


def test_infinite_scores_rank_first_and_last():
    scores = np.where(SPLIT.test.toarray() > 0, np.inf, -np.inf)
    assert csn.evaluate(plain.Table(scores), SPLIT).auc[0] == 1


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (plain.Table(np.zeros((99, 2))), "a column for each item"),
        (plain.Table(np.full(SPLIT.test.shape, np.nan)), "NaN"),
        (Damped, r"Damped\(\), and not its class"),
        ("md", "is not a method"),
    ],
)
def test_a_faulty_method_is_named(model, message):
    with pytest.raises(csn.CsnError, match=message):
        csn.evaluate(model, SPLIT)


def test_an_unknown_parameter_is_refused():
    with pytest.raises(csn.CsnError, match="Did you mean 'lam'"):
        csn.sweep(Damped, SPLIT, lamb=[1])
