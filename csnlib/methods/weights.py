"""The sum that all methods share: score[i, o] = g[o] · Σ_j w[i, j] · R[j, o].

A tile is ``WIDTH`` (user, setting) pairs, one to a lane. In a wide sweep they are settings of one
user, and only that user's neighbours are visited. Otherwise they are different users.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from csnlib.lanes import WIDTH, Links, compiled, gather, lane_rows, load, repeat, store, where


class Factor(NamedTuple):
    """A table that settings share: setting s reads the column ``columns[s]``."""

    table: np.ndarray
    columns: np.ndarray

    @classmethod
    def of(cls, table: np.ndarray, columns: np.ndarray) -> Factor:
        return cls(np.ascontiguousarray(table, dtype=float), columns.astype(np.uint32))


class Weights(NamedTuple):
    """w and g for a block of users and some settings.

    w is the product of two factors, so that a grid needs a column for each value on its axes,
    not for each setting.

    Attributes:
        settings: Positions among the methods that the scorer was made for.
        neighbours: For each user of the block, the users j whose weight may not be 0.
        first: A factor of w, with a row for each entry of ``neighbours``.
        second: The other factor of w.
        items: g, with a row for each item, or with no rows if g is 1.
    """

    settings: np.ndarray
    neighbours: Links
    first: Factor
    second: Factor
    items: Factor

    @classmethod
    def of(
        cls,
        settings: np.ndarray,
        neighbours: Links,
        first: np.ndarray | Factor,
        second: np.ndarray | Factor | None = None,
        items: np.ndarray | Factor | None = None,
    ) -> Weights:
        """A plain table has one column for each setting, or one for all. None stands for 1."""
        second = np.ones((len(neighbours.targets), 1)) if second is None else second
        items = np.ones((0, 1)) if items is None else items
        order = np.arange(len(settings))
        factors = [
            each if isinstance(each, Factor) else Factor.of(each, order % each.shape[1])
            for each in (first, second, items)
        ]
        return cls(np.array(settings, dtype=np.int64), neighbours, *factors)

    @classmethod
    def from_dense(
        cls, settings: np.ndarray, table: np.ndarray, items: np.ndarray | Factor | None = None
    ) -> Weights:
        """From w as users of the block × all users × settings (or × 1, for all settings)."""
        neighbours, entries = links_where(np.asarray(table.any(axis=2)))
        return cls.of(settings, neighbours, table.reshape(-1, table.shape[2])[entries], items=items)

    def in_full(self, users: int, items: int) -> tuple[np.ndarray, np.ndarray]:
        """w and g of the first setting, as dense arrays."""
        first, second, factors = (each.table[:, each.columns[0]] for each in self[2:])
        starts, neighbours = self.neighbours
        weights = csr_array((first * second, neighbours, starts), shape=(len(starts) - 1, users))
        return weights.toarray(), factors if len(factors) else np.ones(items)


def links_where(mask: np.ndarray) -> tuple[Links, np.ndarray]:
    """The true cells of a matrix as links, and their places in the flattened matrix."""
    entries = np.flatnonzero(mask)
    row_starts = np.arange(len(mask) + 1) * mask.shape[1]
    starts = np.searchsorted(entries, row_starts)
    columns = entries - np.repeat(row_starts[:-1], np.diff(starts))
    return Links(starts.astype(np.uint64), columns.astype(np.uint32)), entries


class Tile(NamedTuple):
    """Scores in lanes. Only reached items have a row; the others share a last row of zeros."""

    scores: np.ndarray
    item_of_row: np.ndarray
    row_of_item: np.ndarray


class Reach(NamedTuple):
    """The links of some neighbours, arranged to be summed item by item.

    Attributes:
        slot_of_user: Each neighbour's row in ``weights``.
        collectors: For each row of the tile, the slots of the neighbours who collected its item.
        weights: Room for w, in lanes.
    """

    slot_of_user: np.ndarray
    collectors: Links
    weights: np.ndarray


@compiled
def users_per_reach(weights: Weights, users: int) -> int:
    """One user, if enough settings repay the arranging of their own links; else the block."""
    block = len(weights.neighbours.starts) - 1
    sparse = len(weights.neighbours.targets) < 0.6 * block * users
    return 1 if sparse and len(weights.settings) >= WIDTH // 2 else max(block, 1)


@compiled
def arrange(neighbours: np.ndarray, ratings: Links, items: int) -> tuple[Reach, Tile]:
    """Rows go from most to fewest collectors, which processors predict and which fills lists early.

    Slots follow user order, so that a sum is the same to the last bit in any block.
    """
    slot_of_user = np.zeros(len(ratings.starts) - 1, np.uint32)
    for user in neighbours:
        slot_of_user[user] = 1
    members = np.flatnonzero(slot_of_user)
    sizes = np.zeros(items, np.uint32)
    for slot, user in enumerate(members):
        slot_of_user[user] = slot
        for link in range(ratings.starts[user], ratings.starts[user + 1]):
            sizes[ratings.targets[link]] += 1

    item_of_row, row_of_item = _by_falling_size(sizes, len(members))
    starts = np.zeros(len(item_of_row) + 1, np.uint64)
    free = np.empty(items, np.uint64)
    for row, item in enumerate(item_of_row):
        free[item] = starts[row]
        starts[row + 1] = starts[row] + sizes[item]
    slots = np.empty(starts[-1], np.uint32)
    for slot, user in enumerate(members):
        for link in range(ratings.starts[user], ratings.starts[user + 1]):
            item = ratings.targets[link]
            slots[free[item]] = slot
            free[item] += np.uint64(1)

    scores = lane_rows(len(item_of_row) + 1)
    store(scores, len(item_of_row), repeat(0.0))
    reach = Reach(slot_of_user, Links(starts, slots), lane_rows(len(members)))
    return reach, Tile(scores, item_of_row, row_of_item)


@compiled
def _by_falling_size(sizes: np.ndarray, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """A counting sort of the items whose size is not 0."""
    next_row = np.zeros(largest + 1, np.uint32)
    for size in sizes:
        next_row[size] += 1
    rows = 0
    for size in range(largest, 0, -1):
        next_row[size], rows = rows, rows + next_row[size]
    item_of_row, row_of_item = np.empty(rows, np.uint32), np.empty(len(sizes), np.uint32)
    for item, size in enumerate(sizes):
        row_of_item[item] = next_row[size] if size else rows
        if size:
            item_of_row[next_row[size]] = item
            next_row[size] += 1
    return item_of_row, row_of_item


@compiled
def fill_tile(tile: Tile, reach: Reach, weights: Weights, first_pair: int, lanes: int) -> None:
    """Score ``lanes`` pairs from ``first_pair`` on, where pair = user × settings + setting."""
    _fill_weights(reach, weights, first_pair, lanes)
    scores, table, (starts, slots) = tile.scores, reach.weights, reach.collectors
    for row in range(len(tile.item_of_row)):
        total = repeat(0.0)
        for link in range(starts[row], starts[row + 1]):
            total = total + load(table, slots[link])
        store(scores, row, total)

    factors, columns = weights.items.table, _lane_columns(weights.items, first_pair)
    for row in range(len(tile.item_of_row) if len(factors) else 0):
        store(scores, row, load(scores, row) * gather(factors, tile.item_of_row[row], columns))


@compiled
def _fill_weights(reach: Reach, weights: Weights, first_pair: int, lanes: int) -> None:
    table, (starts, neighbours), settings = reach.weights, weights.neighbours, len(weights.settings)
    first, first_columns = weights.first.table, _lane_columns(weights.first, first_pair)
    second, second_columns = weights.second.table, _lane_columns(weights.second, first_pair)
    for slot in range(len(table)):
        store(table, slot, repeat(0.0))
    owners = np.full(WIDTH, -1.0)
    for lane in range(lanes):
        owners[lane] = (first_pair + lane) // settings
    for user in range(first_pair // settings, (first_pair + lanes - 1) // settings + 1):
        owned = load(owners, 0) == repeat(float(user))
        for entry in range(starts[user], starts[user + 1]):
            slot = reach.slot_of_user[neighbours[entry]]
            if settings == 1:
                column, other = first_columns[0], second_columns[0]
                table[slot, user - first_pair] = first[entry, column] * second[entry, other]
            else:
                weight = gather(first, entry, first_columns) * gather(second, entry, second_columns)
                store(table, slot, where(owned, weight, load(table, slot)))


@compiled
def _lane_columns(factor: Factor, first_pair: int) -> np.ndarray:
    columns = np.empty(WIDTH, np.uint32)
    for lane in range(WIDTH):
        columns[lane] = factor.columns[(first_pair + lane) % len(factor.columns)]
    return columns


@compiled
def write_scores(weights: Weights, ratings: Links, items: int) -> np.ndarray:
    """The scores in full: users of the block × settings × items."""
    block, settings = len(weights.neighbours.starts) - 1, len(weights.settings)
    scores = np.zeros((block * settings, items))
    reach, tile = arrange(weights.neighbours.targets, ratings, items)
    for first_pair in range(0, len(scores), WIDTH):
        lanes = min(WIDTH, len(scores) - first_pair)
        fill_tile(tile, reach, weights, first_pair, lanes)
        for item, row in enumerate(tile.row_of_item):
            for lane in range(lanes):
                scores[first_pair + lane, item] = tile.scores[row, lane]
    return scores.reshape(block, settings, items)
