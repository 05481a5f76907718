"""The questions of worksheet 1."""

from functools import partial

import numpy as np

from csnlib.course.layers import candidate_shares, divide, draw_layers, off_diagonal, row_shares
from csnlib.course.question import Question, SameAs


def _cosine(links: np.ndarray, power: float = 0.5) -> np.ndarray:
    degrees = links.sum(axis=1)
    return divide(links @ links.T, np.outer(degrees, degrees) ** power)


def _tanimoto(links: np.ndarray, overlap: int = 1) -> np.ndarray:
    common, degrees = links @ links.T, links.sum(axis=1)
    return divide(common, np.add.outer(degrees, degrees) - overlap * common)


def _restart(social: np.ndarray, c: float) -> np.ndarray:
    return (1 - c) * np.linalg.inv(np.eye(len(social)) - c * row_shares(social))


def _draw_hybrid(rng: np.random.Generator) -> tuple:
    ratings, social = draw_layers(rng)
    return ratings, _cosine(ratings), _restart(social, 0.9), *rng.uniform([2, 0.3], [3, 0.8])


QUESTIONS = {
    "reciprocity": Question(
        lambda rng: draw_layers(rng)[1:],
        SameAs(
            lambda T: (T * T.T).sum() / T.sum(),
            {
                "A mutual pair is two links, and both are returned. You count it once.": (
                    lambda T: (T * T.T).sum() / T.sum() / 2
                ),
                "That is a count. Divide by the number of links.": lambda T: (T * T.T).sum(),
                "Return a share between 0 and 1, not a percentage.": (
                    lambda T: 100 * (T * T.T).sum() / T.sum()
                ),
                "Divide by the number of links, not of pairs.": lambda T: (T * T.T).mean(),
                "`@` is the matrix product. Compare T with its transpose entry by entry.": (
                    lambda T: (T @ T.T).sum() / T.sum()
                ),
            },
        ),
    ),
    "preference": Question(
        lambda rng: draw_layers(rng)[:1],
        SameAs(
            _cosine,
            {
                "These are the common items. Now divide by √(k_i k_j).": partial(_cosine, power=0),
                "The square root in the denominator is missing.": partial(_cosine, power=1),
                "This is the Tanimoto coefficient. Preference is the cosine.": _tanimoto,
            },
            off_diagonal,
        ),
    ),
    "common_leaders": Question(
        lambda rng: draw_layers(rng)[1:],
        SameAs(
            _tanimoto,
            {
                "You compare followers (LIN). A user's leaders are their row of T.": (
                    lambda T: _tanimoto(T.T)
                ),
                "The denominator counts common leaders twice. Subtract them once.": partial(
                    _tanimoto, overlap=0
                ),
                "This is the cosine. Divide by d_i + d_j − n_ij.": _cosine,
            },
            off_diagonal,
        ),
    ),
    "restart_walk": Question(
        lambda rng: (draw_layers(rng)[1], rng.uniform(0.6, 0.9)),
        SameAs(
            _restart,
            {
                "This is the transpose. Row i of Q belongs to the walker who starts at i.": (
                    lambda T, c: _restart(T, c).T
                ),
                "The factor 1 − c is missing.": lambda T, c: _restart(T, c) / (1 - c),
                "c is the chance of walking on, not of restarting.": (
                    lambda T, c: _restart(T, 1 - c)
                ),
                "Divide each row of T by its sum. You divide the columns.": (
                    lambda T, c: _restart(T.T, c).T
                ),
            },
            off_diagonal,
        ),
    ),
    "hybrid_scores": Question(
        _draw_hybrid,
        SameAs(
            lambda R, P, S, a, b: (P**a * S**b) @ R,
            {
                "alpha belongs to preference, and beta to social similarity.": (
                    lambda R, P, S, a, b: (P**b * S**a) @ R
                ),
                "The two factors are multiplied, not added.": (
                    lambda R, P, S, a, b: (P**a + S**b) @ R
                ),
                "Multiply the two factors entry by entry, with `*`.": (
                    lambda R, P, S, a, b: P**a @ S**b @ R
                ),
                "S is not symmetric. User i weights user j by S[i, j].": (
                    lambda R, P, S, a, b: (P**a * S.T**b) @ R
                ),
            },
            candidate_shares,
        ),
    ),
}
