"""One pass over the users of a split, block by block, for settings that share their work."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array

from csnlib.data.network import Network
from csnlib.evaluation.ranking import rank_batch
from csnlib.evaluation.task import Ranked, Task
from csnlib.evaluation.ties import user_keys
from csnlib.lanes import WIDTH, Links
from csnlib.methods.base import Method, Scorer, Scores
from csnlib.methods.reach import Layer, Layers
from csnlib.methods.weights import Weights

# Bounds a block's weights, were every user a neighbour in every setting, to 512 MB.
_WEIGHTS_PER_BLOCK = 2**26
_MOST_USERS_PER_BLOCK = 192


class Batch(NamedTuple):
    """Some settings' results for a block."""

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
        self._layers = Layers(network.ratings)
        self._train, self._test = Links.of(network.ratings), Links.of(test)
        self._ids = network.users.to_numpy()
        self._scorer = scorer
        self._lock = threading.Lock()

    def blocks(self, rows: np.ndarray) -> list[np.ndarray]:
        """The rows in blocks, which depend on the sizes alone and never on the machine.

        A tile costs as much as its user with the most test links, so like users go together.
        """
        rows = rows[np.argsort(-np.diff(self.test.indptr)[rows], kind="stable")]
        largest = max(len(self.network.users) * len(self.methods), 8 * len(self.network.items))
        size = int(np.clip(_WEIGHTS_PER_BLOCK // largest, 1, _MOST_USERS_PER_BLOCK))
        size = size // WIDTH * WIDTH or size
        return [rows[first : first + size] for first in range(0, len(rows), size)]

    def prepare(self) -> Scorer:
        """Fit the methods, once."""
        with self._lock:
            if self._scorer is None:
                self._scorer = self.methods[0].scorer(self.methods, self.network)
            return self._scorer

    def rank(self, rows: np.ndarray, with_scores: bool = False) -> Iterator[Batch]:
        """Score and rank a block."""
        keys, items = user_keys(self._ids[rows], self.seed), len(self.network.items)
        task = Task(self._train, self._test, rows, keys, self.list_sizes, self.gains, items)
        for scored in self.prepare()(rows):
            if isinstance(scored, Scores):
                scored = Weights.from_dense(scored.settings, scored.values[:, :, None])
                layer = self._identity
            else:
                layer = self._layers.suiting(scored)
            ranked = Ranked.blank((len(rows), len(scored.settings)), self.list_sizes, with_scores)
            rank_batch(scored, layer, task, ranked)
            yield Batch(scored.settings, ranked)

    @cached_property
    def _identity(self) -> Layer:
        """Finished scores are the weights of a sum in which each item is its own only collector."""
        return Layer.of(eye_array(len(self.network.items), format="csr"))
