"""From a tile's leaders to each lane's lists."""

import numpy as np

from csnlib.evaluation.definitions import TOLERANCE
from csnlib.evaluation.leaders import floor_of, reaching
from csnlib.evaluation.task import Task
from csnlib.evaluation.ties import half_bits, shuffled
from csnlib.lanes import WIDTH, compiled, flagged, inlined, lane_rows, load, lowest_bit, store
from csnlib.methods.tiles import Lanes, Tile, read_items, row_of, scores_at


@compiled
def write_lists(
    tile: Tile, lanes: Lanes, best: np.ndarray, leaders: np.ndarray, task: Task, lists: np.ndarray
) -> np.ndarray:
    """Write each length's lists, longest first, so that the leaders thin out.

    Returns the leaders that are left for the longest.
    """
    scores, end = lane_rows(len(leaders)), lists.shape[2]
    read_items(tile, leaders, scores)
    leaders = leaders[: reaching(scores, leaders, floor_of(best, len(best)))]
    longest = leaders.copy()
    members, sizes = np.empty((WIDTH, len(leaders)), np.uint32), np.empty(WIDTH, np.uint32)
    for length in task.lengths[::-1]:
        floor = floor_of(best, length)
        leaders = leaders[: reaching(scores, leaders, floor)]
        sizes[:] = 0
        for place in range(len(leaders)):
            waiting = flagged(load(scores, place) >= floor)
            while waiting:
                lane = lowest_bit(waiting)
                waiting &= waiting - 1
                members[lane, sizes[lane]] = place
                sizes[lane] += 1
        for lane in range(lanes.used):
            user, cut = lanes.users[lane], best[length - 1, lane]
            listed = lists[user, lanes.settings[lane], end - length : end]
            if sizes[lane] == length and cut > 0:
                for place in range(length):
                    listed[place] = leaders[members[lane, place]]
                continue
            own = members[lane, : sizes[lane]]
            filled, tied = _list_untied(own, scores, lane, leaders, cut, listed)
            if cut <= 0:
                filled += _draw_zeros(tile, lane, task, user, listed[filled:])
            _draw_tied(own[:tied], task.keys[user], half_bits(task.items), listed[filled:])
        end -= length
    return longest


@inlined
def _list_untied(
    places: np.ndarray,
    scores: np.ndarray,
    lane: int,
    leaders: np.ndarray,
    cut: float,
    listed: np.ndarray,
) -> tuple[int, int]:
    """List the leaders above the cut, and write those at it over ``places``. Counts both."""
    filled = tied = 0
    for place in places:
        score, item = scores[place, lane], leaders[place]
        if score > cut * (1 + TOLERANCE * np.sign(cut)) and score != 0:
            listed[filled] = item
            filled += 1
        elif score != 0:
            places[tied] = item
            tied += 1
    return filled, tied


@compiled
def _draw_zeros(tile: Tile, lane: int, task: Task, user: int, listed: np.ndarray) -> int:
    """List the candidates that score 0, in the user's random order. Returns how many."""
    (starts, items), row = task.train, task.rows[user]
    collected, bits = items[starts[row] : starts[row + 1]], half_bits(task.items)
    score, filled, place = lane_rows(1), 0, 0
    while filled < len(listed) and place < 1 << 2 * bits:
        item = shuffled(place, task.keys[user], bits, False)
        place += 1
        if item < task.items:
            store(score, 0, scores_at(tile, row_of(tile, item)))
            at = np.searchsorted(collected, item)
            if score[0, lane] == 0 and (at == len(collected) or collected[at] != item):
                listed[filled] = item
                filled += 1
    return filled


@compiled
def _draw_tied(items: np.ndarray, key: np.uint64, bits: int, listed: np.ndarray) -> None:
    """List these items, in the user's random order. Overwrites them."""
    for at, item in enumerate(items):
        items[at] = shuffled(np.int64(item), key, bits, True)
    for taken in range(min(len(items), len(listed))):
        first = taken + np.argmin(items[taken:])
        listed[taken] = shuffled(np.int64(items[first]), key, bits, False)
        items[first] = items[taken]
