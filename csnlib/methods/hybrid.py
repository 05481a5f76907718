"""Paper 1's method, and the collaborative filtering that it extends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from csnlib.data.network import Network
from csnlib.lanes import compiled
from csnlib.methods import similarities
from csnlib.methods.base import Method, Scorer, parameter, values_of
from csnlib.methods.weights import Factor, Weights, links_where
from csnlib.ranges import Range


@dataclass(frozen=True)
class Hybrid(Method):
    """score = Σ_{j≠i} p_ij^alpha · s_ij^beta · R_jo, with 0^0 = 1.

    At ``beta=0`` it needs no social layer.

    Attributes:
        alpha: The exponent of preference p, at least 0.
        beta: The exponent of social similarity s, at least 0.
        social: ``rwr`` (random walk with restart), ``lin`` (common followers) or ``lout``
            (common leaders).
        c: For ``rwr``, the chance that the walker goes on; from 0 to below 1.
        direction: For ``rwr``: ``influence`` has s_ij be how often a walker from j visits i, as
            the paper's equation does, and ``walker`` the reverse, as its prose does.
        tanimoto: For ``lin`` and ``lout``, with n contacts in common among d_i and d_j:
            ``standard`` is n / (d_i + d_j − n); ``printed`` is the paper's n / (√d_i + √d_j − n),
            and 0 where that denominator is not positive.
    """

    name = "hybrid"
    swept = ("alpha", "beta")
    layer = "both"

    alpha: float = parameter(2.8, Range(0))
    beta: float = parameter(0.4, Range(0))
    social: str = parameter("rwr", similarities.SOCIAL)
    c: float = parameter(0.9, similarities.CONTINUATION)
    direction: str = parameter("influence", similarities.DIRECTION)
    tanimoto: str = parameter("standard", similarities.TANIMOTO)

    @classmethod
    def scorer(cls, methods: Sequence[Self], network: Network) -> Scorer:
        alphas, betas = values_of(methods, "alpha"), values_of(methods, "beta")
        first = methods[0]
        options = (first.social, first.c, first.direction, first.tanimoto)
        measure = similarities.social_measure(network, *options) if betas.any() else None
        # A positive exponent drops the neighbours whose similarity is 0, so four cases arise.
        cases = [
            np.flatnonzero(((alphas > 0) == by_items) & ((betas > 0) == by_friends))
            for by_items, by_friends in product((True, False), repeat=2)
        ]
        axes = [(case, _axis(alphas[case]), _axis(betas[case])) for case in cases if len(case)]

        def score(rows: np.ndarray) -> Iterator[Weights]:
            preference = similarities.preference(network, rows)
            social = measure(rows) if measure else preference
            for settings, alpha_axis, beta_axis in axes:
                kept = rows[:, None] != np.arange(len(network.users))
                pairs = ((preference, *alpha_axis), (social, *beta_axis))
                for similarity, exponents, _ in pairs:
                    if exponents.any():
                        kept &= similarity > 0
                neighbours, entries = links_where(kept)
                factors = [
                    Factor.of(_powers(similarity.take(entries), exponents), columns)
                    for similarity, exponents, columns in pairs
                ]
                yield Weights.of(settings, neighbours, *factors)

        return score


@dataclass(frozen=True)
class UserCF(Method):
    """User-based collaborative filtering: score = Σ_{j≠i} p_ij · R_jo."""

    name = "ucf"

    @classmethod
    def scorer(cls, methods: Sequence[Self], network: Network) -> Scorer:
        return Hybrid.scorer([Hybrid(alpha=1, beta=0)] * len(methods), network)


def _axis(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.unique(values, return_inverse=True)


@compiled
def _powers(bases: np.ndarray, exponents: np.ndarray) -> np.ndarray:
    """Each base to each of the rising exponents.

    Evenly spaced exponents cost a product each, not a power. The error that adds is near 1e-14,
    far inside the tolerance for ties.
    """
    table = np.empty((len(bases), len(exponents)))
    for row, base in enumerate(bases):
        value, reached, step, factor = 1.0, 0.0, 0.0, 1.0
        for column, exponent in enumerate(exponents):
            if abs(exponent - reached - step) > 2e-15:
                step = exponent - reached
                factor = base if step == 1 else base**step
            value, reached = value * factor, exponent
            table[row, column] = value
    return table
