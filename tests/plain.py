"""Each formula in plain NumPy, loop by loop, as an answer that shares nothing with the engine."""

import numpy as np
import pandas as pd

import csnlib as csn


def inverse_power(degrees, exponent=1.0):
    return np.array([degree**-exponent if degree else 0.0 for degree in degrees])


def restart(social, c):
    step = c * inverse_power(social.sum(1))[:, None] * social
    total, term = np.zeros_like(step), (1 - c) * np.eye(len(step))
    for _ in range(700):
        total, term = total + term, term @ step
    return total


def tanimoto(contacts, form):
    common, sizes = contacts @ contacts.T, contacts.sum(1)
    sizes = np.sqrt(sizes) if form == "printed" else sizes
    union = sizes[:, None] + sizes - common
    return np.divide(common, union, out=np.zeros_like(common), where=union > 1e-9)


def hybrid(R, T, alpha, beta, social="rwr", c=0.9, direction="influence", **options):
    scale = inverse_power(R.sum(1), 0.5)
    preference = scale[:, None] * (R @ R.T) * scale
    if social == "rwr":
        similarity = restart(T, c).T if direction == "influence" else restart(T, c)
    else:
        similarity = tanimoto(T.T if social == "lin" else T, options["tanimoto"])
    weights = preference**alpha * similarity**beta
    np.fill_diagonal(weights, 0)
    return weights @ R


def co_collection(R):
    return R.T @ (inverse_power(R.sum(1))[:, None] * R)


def hhp(R, T, lam):
    degrees = R.sum(0)
    return (R * inverse_power(degrees, lam)) @ co_collection(R) * inverse_power(degrees, 1 - lam)


def bhc(R, T, lam):
    return R @ co_collection(R) * inverse_power(R.sum(0), lam)


def preferential(R, T, eps):
    appeal = R * inverse_power(R.sum(0), -eps)
    return (R * inverse_power(R.sum(0))) @ R.T @ (inverse_power(appeal.sum(1))[:, None] * appeal)


def brw(R, T, lam, steps):
    users, items = R.shape
    moves = np.zeros((users + items, users + items))
    for user in range(users):
        leaders, collected = T[user].sum(), R[user].sum()
        share = lam if leaders and collected else float(leaders > 0)
        moves[user, :users] = share * T[user] / max(leaders, 1)
        moves[user, users:] = (1 - share) * R[user] / max(collected, 1)
    moves[users:, :users] = inverse_power(R.sum(0))[:, None] * R.T
    return np.linalg.matrix_power(moves, steps)[:users, users:]


FORMULAS = {
    "hybrid": hybrid,
    "ucf": lambda R, T: hybrid(R, T, 1, 0),
    "hhp": hhp,
    "md": lambda R, T: hhp(R, T, 1),
    "hc": lambda R, T: hhp(R, T, 0),
    "bhc": bhc,
    "pd": preferential,
    "brw": brw,
}


def scores(method, network):
    layers = network.ratings.toarray(), network.social.toarray()
    return FORMULAS[method.name](*layers, **method.parameters)


def tied(a, b):
    return np.abs(a - b) <= 1e-11 * np.abs(b)


def accuracy(all_scores, split, length):
    """The metrics that do not depend on the order of ties."""
    train, test = split.train.ratings.toarray() > 0, split.test.toarray() > 0
    users, ranks = [], []
    for row, own, wanted in zip(all_scores, train, test, strict=True):
        if not wanted.any():
            continue
        candidates, others, tests = row[~own], row[~own & ~wanted], wanted.sum()
        hits, gain, right = 0, 0, []
        for score in row[wanted]:
            group = tied(candidates, score).sum()
            above = ((candidates > score) & ~tied(candidates, score)).sum()
            places = np.arange(above + 1, above + group + 1)
            hits += (places <= length).mean()
            gain += ((places <= length) / np.log2(places + 1)).mean()
            ranks.append(places.mean() / len(candidates))
            right += list(np.where(tied(others, score), 0.5, others < score))
        ideal = (1 / np.log2(np.arange(min(tests, length)) + 2)).sum()
        users.append(
            {
                "precision": hits / length,
                "recall": hits / tests,
                "f1": 2 * hits / (length + tests),
                "auc": np.mean(right) if right else np.nan,
                "ndcg": gain / ideal,
                "unscored": float(not candidates.any()),
            }
        )
    return {**pd.DataFrame(users).mean(), "ranking_score": np.mean(ranks)}


def random_network(seed, users=None, items=None):
    """Small and awkward: empty rows, self-links, unreachable users, and twins that make ties."""
    random = np.random.default_rng(seed)
    users, items = users or random.integers(6, 40), items or random.integers(5, 150)
    R = random.random((users, items)) < random.uniform(0.03, 0.3)
    T = random.random((users, users)) < random.uniform(0.03, 0.25)
    R[2, :5] = T[0, 0] = T[0, 2] = True
    R[0] = R[1] = T[1] = T[:, 3] = False
    R[4], R[:, -2] = R[5], R[:, -3]
    return csn.Network.from_links(
        pd.DataFrame(np.argwhere(R), columns=["user", "item"]),
        pd.DataFrame(np.argwhere(T), columns=["user", "leader"]),
        users=range(users),
        items=range(items),
    )


def pairs(text, second="item"):
    """Links from text such as 'a:x a:y'."""
    return pd.DataFrame([pair.split(":") for pair in text.split()], columns=["user", second])


class Table:
    """A model whose scores are given."""

    def __init__(self, table):
        self.table = np.array(table, float)

    def fit(self, network):
        return self

    def scores(self, users):
        return self.table[users]
