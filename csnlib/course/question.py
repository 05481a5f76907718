"""A question: inputs drawn from a seed, and a judgement of what a function makes of them."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

CASES = 4

Formula = Callable[..., Any]


@dataclass(frozen=True)
class Question:
    """`fault(answer, *inputs)` gives a hint for a wrong answer, and None for a right one.

    The student's function gets the first `shown` inputs, by default all.
    """

    draw: Callable[[np.random.Generator], tuple]
    fault: Callable[..., str | None]
    shown: int | None = None

    def cases(self, seed: int) -> list[tuple]:
        return [self.draw(np.random.default_rng([seed, case])) for case in range(CASES)]

    def attempt(self, function: Formula, seed: int) -> list[dict[str, Any]]:
        """The function's answers as plain data, so that another process can judge them."""
        return [_call(function, inputs[: self.shown]) for inputs in self.cases(seed)]

    def judge(self, attempts: list[dict[str, Any]], seed: int) -> str | None:
        """The hint for the first wrong answer, or None if all are right."""
        for inputs, attempt in zip(self.cases(seed), attempts, strict=True):
            if "problem" in attempt:
                return str(attempt["problem"])
            with np.errstate(all="ignore"):
                hint = self.fault(np.array(attempt["answer"], dtype=float), *inputs)
            if hint:
                return hint
        return None


def _call(function: Formula, inputs: tuple) -> dict[str, Any]:
    copies = deepcopy(inputs)
    try:
        with np.errstate(all="ignore"):
            answer = function(*copies)
    except NotImplementedError:
        return {"problem": "Not written yet: replace the `raise` line with your code."}
    except Exception as error:
        return {"problem": f"Your function raised {type(error).__name__}: {error}"}
    if answer is None:
        return {"problem": "Your function returned nothing. Is a `return` missing?"}
    pairs = zip(inputs, copies, strict=True)
    if any(isinstance(old, np.ndarray) and not np.array_equal(old, new) for old, new in pairs):
        return {"problem": "Your function changed an array that it was given. Work on a copy."}
    try:
        dense = answer.toarray() if hasattr(answer, "toarray") else answer
        return {"answer": np.asarray(dense, dtype=float).tolist()}
    except (TypeError, ValueError):
        return {"problem": f"Return numbers. We cannot read this {type(answer).__name__} as such."}


def malformed(answer: np.ndarray, shape: tuple[int, ...]) -> str | None:
    if answer.shape == shape:
        return None
    found, wanted = (f"shape {each}" if each else "one number" for each in (answer.shape, shape))
    return f"Your function returned {found}; we expected {wanted}."


NOT_FINITE = "Your answer holds nan or inf. A term with a zero in its denominator counts as 0."
UNKNOWN_MISTAKE = "The values differ from ours. Try a tiny case that you can do by hand."


@dataclass(frozen=True)
class SameAs:
    """Judges by a formula, and recognises the results of common mistakes, keyed by their hints.

    `essence(answer, *inputs)` drops whatever right answers may differ in.
    """

    formula: Formula
    mistakes: Mapping[str, Formula] = field(default_factory=dict)
    essence: Formula = lambda answer, *inputs: answer

    def __call__(self, answer: np.ndarray, *inputs: Any) -> str | None:
        def matches(formula: Formula) -> bool:
            other = np.asarray(formula(*inputs), dtype=float)
            return other.shape == answer.shape and np.allclose(
                self.essence(answer, *inputs), self.essence(other, *inputs), rtol=1e-4, atol=1e-6
            )

        right = np.asarray(self.formula(*inputs), dtype=float)
        if hint := malformed(answer, right.shape):
            return hint
        if matches(self.formula):
            return None
        if not np.isfinite(self.essence(answer, *inputs)).all():
            return NOT_FINITE
        known = (hint for hint, mistake in self.mistakes.items() if matches(mistake))
        return next(known, UNKNOWN_MISTAKE)
