"""Counting the candidates above each test item, and tied with it.

``scores`` has a row for each reached item, with NaN for a training item. ``zeros`` counts each
lane's other candidates, which score 0.
"""

from typing import Any

import numpy as np

from csnlib.evaluation.definitions import TOLERANCE
from csnlib.lanes import (
    WIDTH,
    compiled,
    count,
    flagged,
    inlined,
    lane_rows,
    load,
    lowest_bit,
    repeat,
    store,
    where,
)

# Rows are taken in chunks, whose members are the bits of one integer. That spares the processor
# both branches to guess and lists to write.
CHUNK = 64


@compiled
def chunk_bits(rows_left: int) -> int:
    """A bit for each row of the next chunk."""
    return -1 if rows_left >= CHUNK else (1 << rows_left) - 1


@inlined
def reaching(scores: np.ndarray, first: int, chunk: int, floor: Any) -> int:
    """Those rows of a chunk that reach the floor in some lane."""
    kept = 0
    while chunk:
        row = first + lowest_bit(chunk)
        rest = chunk & chunk - 1
        kept |= chunk ^ rest if flagged(load(scores, row) >= floor) else 0
        chunk = rest
    return kept


@compiled
def shifted(values: Any, share: float) -> Any:
    """Each value moved by this share of its size."""
    return values * where(values > repeat(0.0), repeat(1 + share), repeat(1 - share))


@compiled
def tie_bounds(tests: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and highest scores that tie with each test score; NaN for padding."""
    low, high = lane_rows(len(tests)), lane_rows(len(tests))
    for test in range(len(tests)):
        values = load(tests, test)
        values = where(values == repeat(np.inf), repeat(np.nan), values)
        store(low, test, shifted(values, -TOLERANCE))
        store(high, test, shifted(values, TOLERANCE))
    return low, high


@compiled
def sort_lanes(values: np.ndarray) -> None:
    """Sort each lane in place, rising."""
    for row in range(1, len(values)):
        moving = load(values, row)
        for earlier in range(row):
            held = load(values, earlier)
            store(values, earlier, where(held > moving, moving, held))
            moving = where(held > moving, held, moving)
        store(values, row, moving)


@compiled
def rank_sums(
    scores: np.ndarray, rows: int, zeros: np.ndarray, low: np.ndarray, high: np.ndarray
) -> np.ndarray:
    """Σ over test items of above + (tied + 1) / 2, in each lane.

    Test scores rise, so a row that is below one of them in every lane is dropped for the rest.
    Most candidates are below most test items, and drop out at once.
    """
    halves = repeat(0)
    for first in range(0, rows, CHUNK):
        active = chunk_bits(rows - first)
        for test in range(len(low)):
            lowest, highest = load(low, test), load(high, test)
            waiting = active = reaching(scores, first, active, lowest)
            if not active:
                break
            while waiting:
                values = load(scores, first + lowest_bit(waiting))
                waiting &= waiting - 1
                halves = count(count(halves, values >= lowest), values > highest)

    totals, sums = np.empty((1, WIDTH), np.int64), np.empty(WIDTH)
    store(totals, 0, halves)
    for test in range(len(low)):
        for lane in range(WIDTH):
            lowest_one, highest_one = low[test, lane], high[test, lane]
            totals[0, lane] += zeros[lane] * ((lowest_one <= 0) + (highest_one < 0))
            totals[0, lane] += not np.isnan(lowest_one)
    for lane in range(WIDTH):
        sums[lane] = totals[0, lane] / 2
    return sums


@compiled
def count_against(
    scores: np.ndarray, rows: np.ndarray, zeros: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How many of these rows, and of the zeros, are above one test item and tied with it."""
    lowest, highest, reached, passing = load(low, 0), load(high, 0), repeat(0), repeat(0)
    for row in rows:
        reached = count(reached, load(scores, row) >= lowest)
        passing = count(passing, load(scores, row) > highest)
    above, tied = np.empty(WIDTH, np.int64), np.empty(WIDTH, np.int64)
    store(above, 0, passing)
    store(tied, 0, reached)
    for lane in range(WIDTH):
        above[lane] += zeros[lane] * (high[lane] < 0)
        tied[lane] += zeros[lane] * (low[lane] <= 0) - above[lane]
    return above, tied
