"""Methods that spread a resource from a user's items to their collectors, and on to other items."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from csnlib.data.network import Network
from csnlib.lanes import Links, compiled
from csnlib.methods.base import Method, Scorer, check_magnitudes, parameter, power, values_of
from csnlib.methods.similarities import overlaps
from csnlib.methods.weights import ItemFactors, Weights
from csnlib.ranges import Range


@dataclass(frozen=True)
class Diffusion(Method):
    """score = received[o] · Σ_j passed[j] · R_jo · Σ_y sent[y] · R_iy · R_jy."""

    @classmethod
    def shares(cls, methods: Sequence[Self], network: Network) -> tuple[np.ndarray, ...]:
        """``sent``, ``passed`` and ``received``, each with a column per setting or one for all.

        ``received`` must be the same for items of one degree, since it is kept once for each.
        """
        raise NotImplementedError

    @classmethod
    def scorer(cls, methods: Sequence[Self], network: Network) -> Scorer:
        sent, passed, received = cls.shares(methods, network)
        settings = np.arange(len(methods))
        items = ItemFactors.of(received, settings % received.shape[1], network.item_degrees)
        ratings, collectors = Links.of(network.ratings), Links.of(network.collectors)

        def score(rows: np.ndarray) -> Iterator[Weights]:
            neighbours, _ = overlaps(rows, ratings, collectors, np.ones(len(network.users)))
            # Made here since NumPy, unlike Numba, asks for large pages, which come faster.
            arrived = np.zeros((len(neighbours.targets), sent.shape[1]))
            _add_over_common_items(sent, rows, neighbours, ratings, collectors, arrived)
            shares = passed.take(neighbours.targets, axis=0)
            yield Weights.of(settings, neighbours, arrived, shares, items)

        return score


@dataclass(frozen=True)
class HHP(Diffusion):
    """Heat conduction blended with mass diffusion.

    score = Σ_y R_iy · C_oy / (k_o^(1−lam) · k_y^lam), where C_oy = Σ_j R_jo R_jy / k_j.

    Attributes:
        lam: From 0 (heat conduction) to 1 (mass diffusion).
    """

    name = "hhp"
    swept = ("lam",)

    lam: float = parameter(0.5, Range(0, 1))

    @classmethod
    def shares(cls, methods: Sequence[Self], network: Network) -> tuple[np.ndarray, ...]:
        lams, degrees = values_of(methods, "lam"), network.item_degrees
        return power(degrees, -lams), power(network.user_degrees, -1), power(degrees, lams - 1)


@dataclass(frozen=True)
class MassDiffusion(Method):
    """Each item, then each user, shares out evenly what it holds: ``hhp`` at lam = 1."""

    name = "md"

    @classmethod
    def scorer(cls, methods: Sequence[Self], network: Network) -> Scorer:
        return HHP.scorer([HHP(lam=1)] * len(methods), network)


@dataclass(frozen=True)
class HeatConduction(Method):
    """Each user, then each item, takes the mean of its neighbours: ``hhp`` at lam = 0."""

    name = "hc"

    @classmethod
    def scorer(cls, methods: Sequence[Self], network: Network) -> Scorer:
        return HHP.scorer([HHP(lam=0)] * len(methods), network)


@dataclass(frozen=True)
class BHC(Diffusion):
    """Biased heat conduction: score = Σ_y R_iy · C_oy / k_o^lam, with C as in ``hhp``.

    Attributes:
        lam: From 0 to 1 (heat conduction).
    """

    name = "bhc"
    swept = ("lam",)

    lam: float = parameter(0.6, Range(0, 1))

    @classmethod
    def shares(cls, methods: Sequence[Self], network: Network) -> tuple[np.ndarray, ...]:
        lams, degrees = values_of(methods, "lam"), network.item_degrees
        return power(degrees, 0), power(network.user_degrees, -1), power(degrees, -lams)


@dataclass(frozen=True)
class PreferentialDiffusion(Diffusion):
    """Mass diffusion whose last step favours items in proportion to k_o^eps.

    score = Σ_y (R_iy / k_y) · Σ_j R_jy R_jo · k_o^eps / (Σ_r R_jr k_r^eps).

    Attributes:
        eps: 0 is mass diffusion. Useful values are negative.
    """

    name = "pd"
    swept = ("eps",)

    eps: float = parameter(-0.3, Range())

    @classmethod
    def shares(cls, methods: Sequence[Self], network: Network) -> tuple[np.ndarray, ...]:
        exponents = values_of(methods, "eps")
        check_magnitudes((network.item_degrees, np.abs(exponents).max()))
        appeal = power(network.item_degrees, exponents)
        totals = network.ratings @ appeal
        return power(network.item_degrees, -1), 1 / np.where(totals > 0, totals, np.inf), appeal


@compiled
def _add_over_common_items(
    values: np.ndarray,
    rows: np.ndarray,
    neighbours: Links,
    ratings: Links,
    collectors: Links,
    sums: np.ndarray,
) -> None:
    """For each user and neighbour, add up the rows of ``values`` for the items that they share."""
    entry_of_user = np.empty(len(ratings.starts) - 1, np.uint64)
    for place, user in enumerate(rows):
        for entry in range(neighbours.starts[place], neighbours.starts[place + 1]):
            entry_of_user[neighbours.targets[entry]] = entry
        for item in ratings.targets[ratings.starts[user] : ratings.starts[user + 1]]:
            for link in range(collectors.starts[item], collectors.starts[item + 1]):
                entry = entry_of_user[collectors.targets[link]]
                if values.shape[1] == 1:
                    sums[entry, 0] += values[item, 0]
                    continue
                for column in range(values.shape[1]):
                    sums[entry, column] += values[item, column]
