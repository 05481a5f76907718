"""The highest-scoring candidates of each lane, and the lists that they make."""

from typing import Any

import numpy as np

from csnlib.evaluation.counting import shifted
from csnlib.evaluation.definitions import TOLERANCE
from csnlib.evaluation.ties import half_bits, shuffled
from csnlib.lanes import (
    WIDTH,
    Links,
    compiled,
    flagged,
    lane_rows,
    load,
    lowest_bit,
    repeat,
    store,
    where,
)
from csnlib.methods.weights import Tile

_SMALLEST_POSITIVE = 5e-324


@compiled
def _floor(cut: Any, tolerances: float) -> Any:
    """The least score worth keeping. Zeros can be most of the items, so they are found apart."""
    lowered = shifted(cut, -tolerances * TOLERANCE)
    return where(cut == repeat(0.0), repeat(_SMALLEST_POSITIVE), lowered)


@compiled
def find_leaders(
    scores: np.ndarray, rows: int, zeros: np.ndarray, length: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each lane's ``length`` highest scores, falling, and the rows that reach one lane's last."""
    best = lane_rows(length)
    for place in range(length):
        for lane in range(WIDTH):
            best[place, lane] = 0 if place < zeros[lane] else -np.inf
    leaders, found = np.empty(rows, np.uint32), 0
    # Three tolerances keep all that ties with an item that ties with the last.
    floor = _floor(load(best, length - 1), 3.0)
    for row in range(rows):
        values = load(scores, row)
        if flagged(values >= floor):
            leaders[found] = row
            found += 1
            _insert(best, values)
            floor = _floor(load(best, length - 1), 3.0)
    return best, _reaching(scores, leaders[:found], floor)


@compiled
def _insert(best: np.ndarray, values: Any) -> None:
    """Insert from the bottom, and stop once no lane rises further."""
    values = where(values == values, values, repeat(-np.inf))
    held = load(best, len(best) - 1)
    for place in range(len(best) - 1, 0, -1):
        over = load(best, place - 1)
        arriving = where(values > over, over, values)
        store(best, place, where(arriving > held, arriving, held))
        if place % 4 == 0 and not flagged(values > over):
            return
        held = over
    store(best, 0, where(values > held, values, held))


@compiled
def _reaching(scores: np.ndarray, rows: np.ndarray, floor: Any) -> np.ndarray:
    """Those of the rows that reach the floor in some lane. Overwrites ``rows``."""
    kept = 0
    for row in rows:
        rows[kept] = row
        kept += flagged(load(scores, row) >= floor) != 0
    return rows[:kept]


@compiled
def write_lists(
    tile: Tile,
    best: np.ndarray,
    leaders: np.ndarray,
    lengths: np.ndarray,
    train: Links,
    users: np.ndarray,
    keys: np.ndarray,
    lists: np.ndarray,
) -> None:
    """Write each lane's list for each length, longest first, so that the leaders thin out."""
    scores, lanes, end = tile.scores, len(users), lists.shape[1]
    members = np.empty((WIDTH, len(leaders)), np.uint32)
    sizes = np.empty(WIDTH, np.uint32)
    for length in lengths[::-1]:
        floor = _floor(load(best, length - 1), 1.0)
        leaders = _reaching(scores, leaders, floor)
        sizes[:] = 0
        for row in leaders:
            waiting = flagged(load(scores, row) >= floor)
            while waiting:
                lane = lowest_bit(waiting)
                waiting &= waiting - 1
                members[lane, sizes[lane]] = row
                sizes[lane] += 1
        for lane in range(lanes):
            cut = best[length - 1, lane]
            if sizes[lane] == length and cut > 0:
                for place in range(length):
                    lists[lane, end - length + place] = tile.item_of_row[members[lane, place]]
            else:
                own = train.targets[train.starts[users[lane]] : train.starts[users[lane] + 1]]
                listed = lists[lane, end - length : end]
                _break_ties(tile, lane, members[lane, : sizes[lane]], cut, own, keys[lane], listed)
        end -= length


@compiled
def _break_ties(
    tile: Tile,
    lane: int,
    members: np.ndarray,
    cut: float,
    own: np.ndarray,
    key: np.uint64,
    listed: np.ndarray,
) -> None:
    """List what is above the cut, then what ties with it, in the user's random order."""
    items = len(tile.row_of_item)
    bits, filled, tied = half_bits(items), 0, 0
    highest_tied = cut * (1 + TOLERANCE * np.sign(cut))
    for row in members:
        score = tile.scores[row, lane]
        if score > highest_tied and score != 0:
            listed[filled] = tile.item_of_row[row]
            filled += 1
        elif score != 0:
            members[tied] = shuffled(np.int64(tile.item_of_row[row]), key, bits, True)
            tied += 1
    place = 0
    while cut <= 0 and filled < len(listed) and place < 1 << 2 * bits:
        item = shuffled(place, key, bits, False)
        place += 1
        if item < items and tile.scores[tile.row_of_item[item], lane] == 0:
            at = np.searchsorted(own, item)
            if at == len(own) or own[at] != item:
                listed[filled] = item
                filled += 1
    for taken in range(min(tied, len(listed) - filled)):
        first = taken + np.argmin(members[taken:tied])
        listed[filled + taken] = shuffled(np.int64(members[first]), key, bits, False)
        members[first] = members[taken]
