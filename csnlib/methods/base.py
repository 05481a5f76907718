"""What a method is, and how it hands scores to the engine."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import Field, dataclass, field, fields
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from csnlib.data.network import Network
from csnlib.errors import CsnError
from csnlib.methods.reach import Layers
from csnlib.methods.tiles import write_scores
from csnlib.methods.weights import Weights
from csnlib.ranges import Choice, Range


class Scores(NamedTuple):
    """Finished scores, for a model that is not one weighted sum.

    Attributes:
        settings: Positions among the methods that the scorer was made for.
        values: Users of the block × items.
    """

    settings: np.ndarray
    values: np.ndarray


class Part(NamedTuple):
    """The share of some users' scores that came through one layer.

    For the i-th of them, user j adds ``weights[i, j] * item_factors[o]`` to each of j's items o,
    if ``counted[i, j]``. That mask is broadcast, and lets parts share one table of weights.
    """

    layer: str
    weights: np.ndarray
    item_factors: np.ndarray
    counted: np.ndarray | bool = True


#: Takes the rows of a block of users, and yields each setting once. Threads share it.
Scorer = Callable[[np.ndarray], Iterator[Weights | Scores]]


def parameter(default: Any, valid: Range | Choice) -> Any:
    """A field of a method, checked when the method is made."""
    return field(default=default, metadata={"valid": valid})


@dataclass(frozen=True)
class Method:
    """A recommendation method at one setting of its parameters.

    A subclass is a frozen dataclass whose fields are made with ``parameter``. It supplies
    ``scorer``, which serves many settings at once.

    Attributes:
        name: The name in results and on the command line.
        swept: The parameters that may differ among the settings of one scorer.
        layer: The layer that reasons are credited to.
    """

    name: ClassVar[str]
    swept: ClassVar[tuple[str, ...]] = ()
    layer: ClassVar[str] = "item"
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def __post_init__(self) -> None:
        for each in fields(self):
            if valid := each.metadata.get("valid"):
                value = valid.check(f"{self.name}: {each.name}", getattr(self, each.name))
                object.__setattr__(self, each.name, value)

    @property
    def parameters(self) -> dict[str, Any]:
        """The setting, by name."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def family(self) -> Any:
        """Equal for the settings that one scorer can serve."""
        fixed = (value for name, value in self.parameters.items() if name not in self.swept)
        return (type(self), *fixed)

    @classmethod
    def scorer(cls, methods: Sequence[Self], network: Network) -> Scorer:
        """Do the work that these settings of one family share, for all users."""
        raise NotImplementedError

    def fit(self, network: Network) -> Fitted:
        """Learn from a network's links."""
        return Fitted(self, network, self.scorer([self], network))


@dataclass(frozen=True, repr=False)
class Fitted:
    """A method that has seen a network."""

    method: Method
    network: Network
    scorer: Scorer

    def scores(self, users: Sequence[int] | np.ndarray) -> np.ndarray:
        """Every item's score, collected items included, for the users in these rows."""
        (batch,) = self.scorer(np.arange(len(self.network.users))[np.asarray(users, np.int64)])
        if isinstance(batch, Scores):
            return batch.values
        return write_scores(batch, self._layers.suiting(batch))[:, 0]

    @cached_property
    def _layers(self) -> Layers:
        return Layers(self.network.ratings)

    def reasons(self, rows: np.ndarray) -> list[Part]:
        """Parts that add up to the scores of the users in these rows; none for an opaque model."""
        (batch,) = self.scorer(rows)
        if isinstance(batch, Scores):
            return []
        return [Part(self.method.layer, *batch.in_full(*self.network.ratings.shape))]


def values_of(methods: Sequence[Method], name: str) -> np.ndarray:
    """One parameter of each setting."""
    return np.array([getattr(method, name) for method in methods])


def check_magnitudes(*powers: tuple[np.ndarray, float]) -> None:
    """Refuse a product of (bases, exponent) that would round to 0 or to infinity, and so tie."""
    digits = 0.0
    for bases, exponent in powers:
        least = bases.min(initial=1) or bases.min(initial=1, where=bases > 0)
        extremes = [least, bases.max(initial=1)]
        digits += abs(exponent) * np.abs(np.log10(extremes)).max()
    if digits > 300:
        raise CsnError(
            f"These parameters spread the weights over {digits:,.0f} powers of ten, and the limit "
            "is 300. Use smaller exponents."
        )


def power(base: np.ndarray, exponents: np.ndarray | float) -> np.ndarray:
    """Each base (rows) to each exponent (columns); 0 for a zero degree, whatever the power."""
    column = np.asarray(base, dtype=float)[:, None]
    raised = np.where(column > 0, column, 1) ** np.atleast_1d(exponents)
    return np.where(column > 0, raised, 0)
