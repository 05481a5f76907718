"""The questions of worksheet 2."""

from functools import partial

import numpy as np

from csnlib.course.layers import candidate_shares, divide, draw_layers, row_shares
from csnlib.course.question import Question, SameAs


def _hhp(ratings: np.ndarray, lam: float, through_users: bool = True) -> np.ndarray:
    degrees = ratings.sum(axis=0)
    overlap = ratings.T @ (row_shares(ratings) if through_users else ratings)
    return divide(divide(ratings, degrees**lam) @ overlap, degrees ** (1 - lam))


def _transitions(
    ratings: np.ndarray, social: np.ndarray, lam: float, whole: bool = True
) -> np.ndarray:
    from_users = np.hstack([lam * row_shares(social), (1 - lam) * row_shares(ratings)])
    from_items = np.hstack([row_shares(ratings.T), np.zeros((ratings.shape[1],) * 2)])
    return np.vstack([row_shares(from_users) if whole else from_users, from_items])


def _walk(ratings: np.ndarray, matrix: np.ndarray, steps: int) -> np.ndarray:
    return np.linalg.matrix_power(matrix, steps)[: len(ratings), len(ratings) :]


def _draw_walk(rng: np.random.Generator) -> tuple:
    ratings, social = draw_layers(rng)
    return ratings, _transitions(ratings, social, rng.uniform(0.2, 0.8)), int(rng.integers(2, 6))


_USERS_DO_NOT_DIVIDE = "The step through user j must divide by k_j."

QUESTIONS = {
    "mass_diffusion": Question(
        lambda rng: draw_layers(rng)[:1],
        SameAs(
            partial(_hhp, lam=1),
            {
                "This is heat conduction. Divide by the degree of the node that sends.": partial(
                    _hhp, lam=0
                ),
                _USERS_DO_NOT_DIVIDE: partial(_hhp, lam=1, through_users=False),
                "An item shares its unit among its users: divide by k_y.": (
                    lambda R: R @ R.T @ row_shares(R)
                ),
                "This counts paths. Each node must share out what it holds.": lambda R: R @ R.T @ R,
            },
            candidate_shares,
        ),
    ),
    "hhp": Question(
        lambda rng: (draw_layers(rng)[0], rng.uniform(0.1, 0.4)),
        SameAs(
            _hhp,
            {
                "lam and 1 − lam are swapped: lam = 1 must give mass diffusion.": (
                    lambda R, lam: _hhp(R, 1 - lam)
                ),
                "lam goes into the exponents. It does not average two sets of scores.": (
                    lambda R, lam: lam * _hhp(R, 1) + (1 - lam) * _hhp(R, 0)
                ),
                _USERS_DO_NOT_DIVIDE: partial(_hhp, through_users=False),
            },
            candidate_shares,
        ),
    ),
    "transition_matrix": Question(
        lambda rng: (*draw_layers(rng), rng.uniform(0.1, 0.4)),
        SameAs(
            _transitions,
            {
                "A user with links in only one layer sends everything into that layer.": partial(
                    _transitions, whole=False
                ),
                "lam is the share that goes to leaders, not to items.": (
                    lambda R, T, lam: _transitions(R, T, 1 - lam)
                ),
                "The walker moves to leaders (a row of T), not to followers.": (
                    lambda R, T, lam: _transitions(R, T.T, lam)
                ),
                "This is the transpose. A row holds the chances of leaving one node.": (
                    lambda R, T, lam: _transitions(R, T, lam).T
                ),
            },
        ),
    ),
    "walk_scores": Question(
        _draw_walk,
        SameAs(
            _walk,
            {
                "You take one step too many.": lambda R, W, t: _walk(R, W, t + 1),
                "You take one step too few.": lambda R, W, t: _walk(R, W, t - 1),
                "`**` raises each entry to a power. You need the matrix power.": (
                    lambda R, W, t: _walk(R, W**t, 1)
                ),
                "The walk runs backwards. Rows are starts and columns are ends.": (
                    lambda R, W, t: _walk(R, W.T, t)
                ),
                "Count where the walker is after the last step, not after every step.": (
                    lambda R, W, t: sum(_walk(R, W, step + 1) for step in range(t))
                ),
            },
            candidate_shares,
        ),
    ),
}
