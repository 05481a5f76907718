"""Paper 2's method: a random walk over both layers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from csnlib.data.network import Network
from csnlib.lanes import WIDTH, Links, compiled, flagged, lane_rows, load, repeat, store
from csnlib.methods.base import Fitted, Method, Part, Scorer, parameter, power, values_of
from csnlib.methods.weights import Weights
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
        return Moves(network, social, np.ones(len(network.items)))

    @classmethod
    def scorer(cls, methods: Sequence[Self], network: Network) -> Scorer:
        lams, steps = values_of(methods, "lam"), values_of(methods, "steps")
        moves = methods[0].moves(
            network, social_or_empty(network, network.has_social or bool(lams.any()))
        )
        lam_axis, lam_columns = np.unique(lams, return_inverse=True)

        def score(rows: np.ndarray) -> Iterator[Weights]:
            for step, table in enumerate(moves.walk(rows, lam_axis, steps.max()), start=1):
                if len(settings := np.flatnonzero(steps == step)):
                    chosen = table.take(lam_columns[settings], axis=2)
                    yield Weights.from_dense(settings, chosen, moves.item_factors)

        return score

    def fit(self, network: Network) -> Fitted:
        return _FittedWalk(self, network, self.scorer([self], network))


class _FittedWalk(Fitted):
    method: BiasedRandomWalk

    def reasons(self, rows: np.ndarray) -> list[Part]:
        """A path counts for the social layer if it crosses at least one social link."""
        (whole,) = super().reasons(rows)
        moves = self.method.moves(
            self.network, social_or_empty(self.network, self.network.has_social)
        )
        lams, steps = np.array([self.method.lam]), self.method.steps
        *_, table = moves.walk(rows, lams, steps, follow=False)
        by_items = table[:, :, 0]
        return [
            whole._replace(layer="item", weights=by_items),
            whole._replace(layer="social", weights=whole.weights - by_items),
        ]


def social_or_empty(network: Network, wanted: bool) -> csr_array:
    """The social layer, which must then be there, or else one without links."""
    return network.require_social() if wanted else csr_array((len(network.users),) * 2)


class Moves:
    """Where a walker goes next: along each link in proportion to its weight.

    Args:
        social: The weight of each social link.
        appeal: The weight of a link to each item.
    """

    def __init__(self, network: Network, social: csr_array, appeal: np.ndarray) -> None:
        self.item_factors = appeal[:, None]
        self.per_appeal = power(network.ratings @ appeal, -1)
        self.has_items = network.user_degrees[:, None] > 0
        self.has_leaders = np.diff(social.indptr)[:, None] > 0
        self.follow = _chances(social)
        self.collect = _chances(csr_array(network.ratings * appeal))
        self.back = _chances(network.collectors)

    def walk(
        self, rows: np.ndarray, lams: np.ndarray, steps: int, follow: bool = True
    ) -> Iterator[np.ndarray]:
        """Yield w for 1, 2, … ``steps`` steps, as starting users × all users × lams.

        Without ``follow``, the walkers who would cross a social link are dropped.
        """
        users, items, pairs = len(self.has_items), len(self.item_factors), len(rows) * len(lams)
        tiles = -(-pairs // WIDTH)
        tile, lane = np.divmod(np.arange(pairs), WIDTH)
        lane_lams = np.resize(lams, (tiles, 1, WIDTH))
        social_share = np.where(self.has_items, lane_lams * self.has_leaders, 1.0)
        item_share = 1 - social_share
        on_users = np.zeros((tiles, users, WIDTH))
        on_users[tile, np.repeat(rows, len(lams)), lane] = 1
        left_earlier = None
        for step in range(1, steps + 1):
            leaving = on_users * item_share
            by_pair = (leaving * self.per_appeal).transpose(0, 2, 1).reshape(-1, users)[:pairs]
            yield by_pair.reshape(len(rows), len(lams), users).transpose(0, 2, 1)
            if step == steps:
                return
            following, on_users = on_users * social_share, np.zeros_like(on_users)
            for each in range(tiles):
                if follow:
                    _spread(following[each], *self.follow, on_users[each])
                # Those who left for an item a step ago come back to its users now.
                if left_earlier is not None:
                    on_items = lane_rows(items)
                    on_items[:] = 0
                    _spread(left_earlier[each], *self.collect, on_items)
                    _spread(on_items, *self.back, on_users[each])
            left_earlier = leaving


def _chances(weights: csr_array) -> tuple[Links, np.ndarray]:
    chances = csr_array(weights * power(weights.sum(axis=1), -1))
    return Links.of(chances), chances.data


@compiled
def _spread(source: np.ndarray, links: Links, chances: np.ndarray, target: np.ndarray) -> None:
    """Add to ``target`` what flows along the links. Early steps are cheap: most rows are empty."""
    for row in range(len(source)):
        held = load(source, row)
        if flagged(held > repeat(0.0)):
            for link in range(links.starts[row], links.starts[row + 1]):
                end = links.targets[link]
                store(target, end, load(target, end) + held * repeat(chances[link]))
