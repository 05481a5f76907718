"""From the scores of a block of users to their ranks, hits and lists, without sorting the items."""

from typing import NamedTuple

import numpy as np

from csnlib.evaluation.counting import count_against, rank_sums, sort_lanes, tie_bounds
from csnlib.evaluation.leaders import find_leaders, write_lists
from csnlib.lanes import WIDTH, Links, compiled, flagged, lane_rows, load, repeat, store
from csnlib.methods.weights import Tile, Weights, arrange, fill_tile, users_per_reach


class Task(NamedTuple):
    """What to rank.

    Attributes:
        train: Every user's training items, sorted.
        test: Every user's test items.
        rows: The users of the block.
        keys: Their keys to the order of ties.
        lengths: The list lengths, rising, and none above the number of items.
        gains: The discounted gain of filling the first n places, for n up to the longest length.
        items: The number of items.
    """

    train: Links
    test: Links
    rows: np.ndarray
    keys: np.ndarray
    lengths: np.ndarray
    gains: np.ndarray
    items: int


class Ranked(NamedTuple):
    """Results, each with a row for every pair of user and setting.

    Attributes:
        rank_sums: The sum of the test items' ranks.
        hits: The expected test items in the list, for each length.
        gains: Their expected discounted gain, for each length.
        unscored: Whether every candidate scored 0.
        lists: The items of each length's list, one list after another, unordered; -1 for none.
    """

    rank_sums: np.ndarray
    hits: np.ndarray
    gains: np.ndarray
    unscored: np.ndarray
    lists: np.ndarray

    @classmethod
    def blank(cls, pairs: int, lengths: np.ndarray) -> "Ranked":
        hits, gains = np.zeros((2, pairs, len(lengths)))
        lists = np.full((pairs, lengths.sum()), -1, np.int32)
        return cls(np.zeros(pairs), hits, gains, np.zeros(pairs, bool), lists)


@compiled
def rank_batch(weights: Weights, given: np.ndarray, task: Task, ranked: Ranked) -> None:
    """Rank the scores that ``weights`` make or, if it has rows, those ``given`` for each pair."""
    block = len(task.rows)
    settings = len(ranked.rank_sums) // block
    group = block if len(given) else users_per_reach(weights, len(task.train.starts) - 1)
    starts, neighbours = weights.neighbours
    for first in range(0, block, group):
        if len(given):
            reach, _ = arrange(neighbours, task.train, task.items)
            every_item = np.arange(task.items).astype(np.uint32)
            tile = Tile(lane_rows(task.items), every_item, every_item)
        else:
            own = neighbours[starts[first] : starts[first + group]]
            reach, tile = arrange(own, task.train, task.items)
        end = (first + group) * settings
        for first_pair in range(first * settings, end, WIDTH):
            lanes = min(WIDTH, end - first_pair)
            if len(given):
                for item in range(task.items):
                    store(tile.scores, item, repeat(0.0))
                    for lane in range(lanes):
                        tile.scores[item, lane] = given[first_pair + lane, item]
            else:
                fill_tile(tile, reach, weights, first_pair, lanes)
            _rank_tile(tile, task, first_pair, lanes, settings, ranked)


@compiled
def _rank_tile(
    tile: Tile, task: Task, first_pair: int, lanes: int, settings: int, ranked: Ranked
) -> None:
    scores, rows = tile.scores, len(tile.item_of_row)
    places = np.empty(lanes, np.int64)
    for lane in range(lanes):
        places[lane] = (first_pair + lane) // settings
    tests = _test_scores(tile, task, places)
    zeros = _hide_training_items(tile, task, places)
    low, high = tie_bounds(tests)

    sums = rank_sums(scores, rows, zeros, low, high)
    best, leaders = find_leaders(scores, rows, zeros, task.lengths[-1])
    # Zeros are never among the leaders, so a list that reaches them needs every row counted.
    reaches_zero = flagged(repeat(0.0) >= load(best, len(best) - 1)) & ((1 << lanes) - 1)
    rivals = np.arange(rows).astype(np.uint32) if reaches_zero else leaders
    for test in range(len(tests)):
        contenders = flagged(load(high, test) >= load(best, len(best) - 1))
        if contenders:
            above, tied = count_against(scores, rivals, zeros, low[test], high[test])
            for lane in range(lanes):
                if contenders >> lane & 1:
                    _add_hit(above[lane], tied[lane], task, first_pair + lane, ranked)

    for lane in range(lanes):
        ranked.rank_sums[first_pair + lane] = sums[lane]
        ranked.unscored[first_pair + lane] = best[0, lane] <= 0 and _none_negative(tile, lane)
    lists = ranked.lists[first_pair : first_pair + lanes]
    users, keys = task.rows[places], task.keys[places]
    write_lists(tile, best, leaders, task.lengths, task.train, users, keys, lists)


@compiled
def _test_scores(tile: Tile, task: Task, places: np.ndarray) -> np.ndarray:
    """Each lane's test scores, rising; infinity pads the lanes that have fewer."""
    (starts, items), most = task.test, 0
    for place in places:
        most = max(most, int(np.int64(starts[task.rows[place] + 1] - starts[task.rows[place]])))
    tests = lane_rows(most)
    tests[:] = np.inf
    for lane, place in enumerate(places):
        user = task.rows[place]
        for test, link in enumerate(range(starts[user], starts[user + 1])):
            tests[test, lane] = tile.scores[tile.row_of_item[items[link]], lane]
    sort_lanes(tests)
    return tests


@compiled
def _hide_training_items(tile: Tile, task: Task, places: np.ndarray) -> np.ndarray:
    """Set them to NaN, which no comparison counts. Returns each lane's candidates without a row."""
    (starts, items), rows = task.train, len(tile.item_of_row)
    zeros = np.zeros(WIDTH, np.int64)
    for lane, place in enumerate(places):
        user = task.rows[place]
        zeros[lane] = task.items - rows
        for link in range(starts[user], starts[user + 1]):
            row = tile.row_of_item[items[link]]
            if row < rows:
                tile.scores[row, lane] = np.nan
            else:
                zeros[lane] -= 1
    return zeros


@compiled
def _add_hit(above: int, tied: int, task: Task, pair: int, ranked: Ranked) -> None:
    """A test item is equally likely to take each of the places above + 1 … above + tied."""
    for column, length in enumerate(task.lengths):
        if above < length:
            last = min(above + tied, length)
            ranked.hits[pair, column] += (last - above) / tied
            ranked.gains[pair, column] += (task.gains[last] - task.gains[above]) / tied


@compiled
def _none_negative(tile: Tile, lane: int) -> bool:
    negative = False
    for row in range(len(tile.item_of_row)):
        negative |= tile.scores[row, lane] < 0
    return not negative
