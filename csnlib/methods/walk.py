"""Paper 2's method: a random walk over both layers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from csnlib.data.network import Network
from csnlib.lanes import WIDTH
from csnlib.methods.base import Fitted, Method, Part, Scorer, parameter, values_of
from csnlib.methods.moves import Moves
from csnlib.methods.walkers import Walkers
from csnlib.methods.weights import ItemFactors, Weights, is_dense
from csnlib.ranges import Range


@dataclass(frozen=True)
class BiasedRandomWalk(Method):
    """score = the chance that a walker who starts at the user is on the item after ``steps``.

    From a user, a share ``lam`` goes evenly to their leaders and the rest evenly to their items.
    A user without leaders sends all to items, one without items sends all to leaders, and one
    with neither loses it. An item sends all evenly to its users.

    Attributes:
        lam: From 0 to 1. At 0 the social layer may be missing.
        steps: A whole number, from 1 to 1,000.
    """

    name = "brw"
    swept = ("lam", "steps")

    lam: float = parameter(0.3, Range(0, 1))
    steps: int = parameter(3, Range(1, 1000, whole=True))

    def moves(self, network: Network, social: csr_array) -> Moves:
        """The chance of each link. The paper's walker gives all links of a kind the same."""
        return Moves.of(network, social)

    @classmethod
    def scorer(cls, methods: Sequence[Self], network: Network) -> Scorer:
        lams, steps = values_of(methods, "lam"), values_of(methods, "steps")
        moves = methods[0].moves(
            network, social_or_empty(network, network.has_social or bool(lams.any()))
        )
        appeal = ItemFactors.of(moves.appeal[:, None], steps * 0, network.item_degrees)
        # Settings with the same steps rank alike, so they go together.
        order = np.lexsort((lams, steps))
        # A long walk takes a lane for each lam.
        runs = np.unique(lams, return_inverse=True)[1] // WIDTH * (steps.max() >= WIDTH)
        batches = [order[runs[order] == run] for run in range(runs.max() + 1)]
        sample = np.linspace(0, len(network.users) - 1, WIDTH, dtype=np.int64)
        walkers = Walkers(moves)
        everyone = is_dense(walkers.in_full(sample, lams.mean(), steps.max()))

        def score(rows: np.ndarray) -> Iterator[Weights]:
            for settings in batches:
                neighbours, weights = walkers.weights(
                    rows, lams[settings], steps[settings], everyone
                )
                yield Weights.of(settings, neighbours, weights, items=appeal)

        return score

    def fit(self, network: Network) -> Fitted:
        return _FittedWalk(self, network, self.scorer([self], network))


class _FittedWalk(Fitted):
    method: BiasedRandomWalk

    @cached_property
    def _walkers(self) -> Walkers:
        social = social_or_empty(self.network, self.network.has_social)
        return Walkers(self.method.moves(self.network, social))

    def reasons(self, rows: np.ndarray) -> list[Part]:
        """A path counts for the social layer if it crosses at least one social link."""
        (whole,) = super().reasons(rows)
        by_items = self._walkers.in_full(rows, self.method.lam, self.method.steps, follow=False)
        return [
            whole._replace(layer="item", weights=by_items),
            whole._replace(layer="social", weights=whole.weights - by_items),
        ]


def social_or_empty(network: Network, wanted: bool) -> csr_array:
    """The social layer, which must then be there, or else one without links."""
    return network.require_social() if wanted else csr_array((len(network.users),) * 2)
