"""The values that a parameter may take."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

from csnlib.errors import CsnError, unknown_name


@dataclass(frozen=True)
class Range:
    """Finite numbers from ``low`` to ``high``. An open end is itself left out."""

    low: float = -math.inf
    high: float = math.inf
    whole: bool = False
    open_low: bool = False
    open_high: bool = False

    def check(self, name: str, value: Any) -> Any:
        """The value as a plain int or float, or an error that states the range."""
        if not (isinstance(value, Real) and not isinstance(value, bool) and self._holds(value)):
            shown = repr(value) if isinstance(value, str) else value
            raise CsnError(f"{name} must be {self}, not {shown}.")
        return self._plain(value)

    def _plain(self, value: Any) -> float:
        return int(value) if self.whole else float(value)

    def _holds(self, value: Any) -> bool:
        above = value > self.low if self.open_low else value >= self.low
        below = value < self.high if self.open_high else value <= self.high
        return above and below and abs(value) < 1e308 and not (self.whole and value % 1)

    def __str__(self) -> str:
        ends = [
            ("above" if self.open_low else "at least", self.low),
            ("below" if self.open_high else "at most", self.high),
        ]
        limits = " and ".join(f"{word} {end:,}" for word, end in ends if math.isfinite(end))
        kind = "a whole number" if self.whole else "a finite number"
        return f"{kind}, {limits}" if limits else kind


@dataclass(frozen=True)
class Choice:
    """One of a few names."""

    names: tuple[str, ...]

    def check(self, name: str, value: Any) -> Any:
        """The value, or an error that lists the names."""
        if value not in self.names:
            raise unknown_name(name, value, self.names)
        return str(value)


SHARE = Range(0, 1, open_low=True, open_high=True)
SEED = Range(0, 2**63 - 1, whole=True)
COUNT = Range(1, 10**9, whole=True)
