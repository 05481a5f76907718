"""One pass over the users of a split, block by block, for settings that share their work."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from csnlib.data.network import Network
from csnlib.evaluation.ranking import Ranked, Task, rank_batch
from csnlib.evaluation.ties import user_keys
from csnlib.lanes import Links
from csnlib.methods.base import Method, Scorer, Scores
from csnlib.methods.weights import Weights, links_where

_NO_WEIGHTS = Weights.of(np.arange(0), links_where(np.zeros((0, 0), bool))[0], np.zeros((0, 1)))
_NO_SCORES = np.zeros((0, 0))
# Bounds a block's weights, were every user a neighbour in every setting, to 512 MB.
_WEIGHTS_PER_BLOCK = 2**26
_MOST_USERS_PER_BLOCK = 64


class Batch(NamedTuple):
    """Some settings' results for a block; the arrays of ``ranked`` are users × settings × …"""

    settings: np.ndarray
    ranked: Ranked


class Pass:
    """Ranks blocks of users, from any thread. The methods are fitted when first needed."""

    def __init__(
        self,
        methods: Sequence[Method],
        network: Network,
        test: csr_array,
        lengths: Sequence[int],
        seed: int,
        scorer: Scorer | None = None,
    ) -> None:
        self.methods, self.network, self.test, self.seed = methods, network, test, seed
        self.lengths = np.array(lengths)
        self.list_sizes = np.minimum(self.lengths, len(network.items))
        self.gains = np.cumsum([0, *1 / np.log2(np.arange(self.list_sizes[-1]) + 2)])
        self._links = Links.of(network.ratings), Links.of(test)
        self._ids = network.users.to_numpy()
        self._scorer = scorer
        self._lock = threading.Lock()

    def blocks(self, rows: np.ndarray) -> list[np.ndarray]:
        """The rows in blocks, which depend on the sizes alone and never on the machine."""
        largest = max(len(self.network.users) * len(self.methods), 8 * len(self.network.items))
        size = int(np.clip(_WEIGHTS_PER_BLOCK // largest, 1, _MOST_USERS_PER_BLOCK))
        return [rows[first : first + size] for first in range(0, len(rows), size)]

    def prepare(self) -> Scorer:
        """Fit the methods, once."""
        with self._lock:
            if self._scorer is None:
                self._scorer = self.methods[0].scorer(self.methods, self.network)
            return self._scorer

    def rank(self, rows: np.ndarray) -> Iterator[Batch]:
        """Score and rank a block."""
        for scored in self.prepare()(rows):
            yield self.rank_scored(rows, scored)

    def rank_scored(self, rows: np.ndarray, scored: Weights | Scores) -> Batch:
        """Rank a block whose weights or scores are at hand."""
        items, shape = len(self.network.items), (len(rows), len(scored.settings))
        keys = user_keys(self._ids[rows], self.seed)
        task = Task(*self._links, rows, keys, self.list_sizes, self.gains, items)
        ranked = Ranked.blank(shape[0] * shape[1], self.list_sizes)
        if isinstance(scored, Weights):
            rank_batch(scored, _NO_SCORES, task, ranked)
        else:
            given = np.require(scored.values, float, ["C", "W"]).reshape(-1, items)
            rank_batch(_NO_WEIGHTS, given, task, ranked)
        by_user = (each.reshape(shape + each.shape[1:]) for each in ranked)
        return Batch(np.asarray(scored.settings), Ranked(*by_user))
