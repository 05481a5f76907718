"""Moving walkers over both layers, with a few lanes for each starting user.

Those lanes hold one lam each, or the terms of a polynomial if these are fewer. After t steps,
every amount is Σ_k a_k · lam^k · (1 − lam)^(t − k), so t + 1 lanes serve any number of lams.
No a_k is negative, which keeps zeros exact.
"""

from typing import Any, NamedTuple

import numpy as np

from csnlib.lanes import (
    WIDTH,
    Links,
    WeightedLinks,
    add_along,
    compiled,
    flagged,
    inlined,
    lane_rows,
    load,
    one_lane_up,
    repeat,
    store,
)
from csnlib.methods.moves import Moves
from csnlib.methods.weights import Factor


class Course(NamedTuple):
    """What the kernel is to do.

    Attributes:
        lanes: The lanes of one starting user.
        lams: Each lane's lam; empty for a polynomial.
        steps: The numbers of steps at which w is wanted, rising.
        follow: Without it, the walkers who would cross a social link are dropped.
        everyone: Give w for all users, and not only for those who were reached.
    """

    lanes: int
    lams: np.ndarray
    steps: np.ndarray
    follow: bool
    everyone: bool


def walk(
    moves: Moves, rows: np.ndarray, lams: np.ndarray, steps: np.ndarray, everyone: bool
) -> tuple[Links, Factor]:
    """The neighbours of these users, and their w at each pair of lam and steps.

    Either the steps are below ``WIDTH``, or there are at most ``WIDTH`` distinct lams.
    """
    lam_axis, lam_of = np.unique(lams.astype(float), return_inverse=True)
    step_axis, step_of = np.unique(steps, return_inverse=True)
    terms = int(step_axis[-1]) + 1
    if len(lam_axis) <= terms and len(lam_axis) <= WIDTH:
        course = Course(len(lam_axis), np.resize(lam_axis, WIDTH), step_axis, True, everyone)
        neighbours, table = _walk(moves, rows, course)
        return neighbours, Factor.of(table, step_of * len(lam_axis) + lam_of)

    neighbours, table = _walk(moves, rows, Course(terms, np.ones(0), step_axis, True, everyone))
    order, weights = np.argsort(step_of, kind="stable"), np.empty((len(lams), len(table)))
    ends = np.cumsum([0, *np.bincount(step_of)])
    for place, length in enumerate(step_axis):
        own, powers = slice(*ends[place : place + 2]), np.arange(length + 1)
        lam = lams[order[own], None]
        basis = lam**powers * (1.0 - lam) ** (length - powers)
        np.matmul(basis, table[:, place * terms :][:, : length + 1].T, out=weights[own])
    return neighbours, Factor.of(weights.T, np.argsort(order))


def walk_in_full(
    moves: Moves, rows: np.ndarray, lam: float, steps: int, follow: bool = True
) -> np.ndarray:
    """w at one setting, as starting users × all users."""
    course = Course(1, np.full(WIDTH, float(lam)), np.array([steps]), follow, True)
    return _walk(moves, rows, course)[1].reshape(len(rows), len(moves.per_appeal))


class _Walkers(NamedTuple):
    """How much is on each user or item. A short walk visits few, so the others are never read."""

    amounts: np.ndarray
    visited: np.ndarray


def _walk(moves: Moves, rows: np.ndarray, course: Course) -> tuple[Links, np.ndarray]:
    """w has a row for each neighbour of each user, and a column for each wanted step and lane."""
    # Made here since NumPy, unlike Numba, asks for large pages, which the system supplies faster.
    table = np.empty((len(rows) * len(moves.per_appeal), len(course.steps) * course.lanes))
    neighbours = _fill(table, moves, rows, course)
    return neighbours, table[: neighbours.starts[-1]]


@compiled
def _fill(table: np.ndarray, moves: Moves, rows: np.ndarray, course: Course) -> Links:
    users, lanes, wanted = len(moves.per_appeal), course.lanes, len(course.steps)
    together = WIDTH // lanes
    now, then, on_items = _nobody(users), _nobody(users), _nobody(len(moves.appeal))
    found = np.zeros((wanted, users, min(together, len(rows)) * lanes))
    lanes_found, starts = np.zeros(users, np.uint16), np.zeros(len(rows) + 1, np.uint64)
    others = np.empty(0 if course.everyone else len(rows) * users, np.uint32)
    entry = np.uint64(0)
    for first in range(0, len(rows), together):
        tile = rows[first : first + together]
        for lane in range(len(tile) * lanes):
            start = tile[lane // lanes]
            now.amounts[start, lane] = len(course.lams) > 0 or lane % lanes == 0
            now.visited[start] = True
        _move(moves, course, now, then, on_items, found, lanes_found)

        reached = np.flatnonzero(lanes_found | np.uint16(course.everyone)).astype(np.uint32)
        for place in range(len(tile)):
            own = ((1 << lanes) - 1) << place * lanes
            for user in reached:
                if not course.everyone:
                    if not lanes_found[user] & own:
                        continue
                    others[entry] = user
                for step in range(wanted):
                    for lane in range(lanes):
                        cell = step, user, np.uint64(place * lanes + lane)
                        table[entry, np.uint64(step * lanes + lane)], found[cell] = found[cell], 0
                entry += np.uint64(1)
            starts[first + place + 1] = entry
        lanes_found[:] = 0
    return Links(starts, others[:entry])


@compiled
def _nobody(rows: int) -> _Walkers:
    amounts = lane_rows(rows)
    for row in range(rows):
        store(amounts, row, repeat(0.0))
    return _Walkers(amounts, np.zeros(rows, np.bool_))


@compiled
def _move(
    moves: Moves,
    course: Course,
    now: _Walkers,
    then: _Walkers,
    on_items: _Walkers,
    found: np.ndarray,
    lanes_found: np.ndarray,
) -> None:
    """Take all the steps of one tile, which leaves no walker anywhere."""
    leaders, weights, wanted = moves.follow.links.starts, lane_rows(1), 0
    for step in range(1, course.steps[-1] + 1):
        steps_left = course.steps[-1] - step
        # Those who left for an item a step ago come back to its users now.
        for item in range(np.uint64(len(moves.appeal) if step > 1 and steps_left else 0)):
            if on_items.visited[item]:
                _send(moves.back, item, _split(_take(on_items, item), course.lams)[2], then)
        for user in range(np.uint64(len(moves.per_appeal))):
            if not now.visited[user]:
                continue
            to_leaders, to_items, whole = _split(_take(now, user), course.lams)
            if moves.per_appeal[user] == 0:
                to_leaders, to_items = whole, repeat(0.0)
            elif leaders[user] == leaders[user + np.uint64(1)]:
                to_leaders, to_items = repeat(0.0), whole
            if course.follow and steps_left:
                _send(moves.follow, user, to_leaders, then)
            if steps_left > 1:
                _send(moves.collect, user, to_items, on_items)
            if step == course.steps[wanted]:
                lanes_found[user] |= flagged(to_items > repeat(0.0))
                store(weights, 0, to_items * repeat(moves.per_appeal[user]))
                for lane in range(found.shape[2]):
                    found[wanted, user, lane] = weights[0, lane]
        wanted += step == course.steps[wanted]
        now, then = then, now


@inlined
def _split(held: Any, lams: np.ndarray) -> tuple[Any, Any, Any]:
    """The amounts times lam, times 1 − lam, and times 1, which is the sum of the two."""
    if len(lams):
        return held * load(lams, 0), held * (repeat(1.0) - load(lams, 0)), held
    return one_lane_up(held), held, one_lane_up(held) + held


@inlined
def _take(walkers: _Walkers, row: int) -> Any:
    held, walkers.visited[row] = load(walkers.amounts, row), False
    store(walkers.amounts, row, repeat(0.0))
    return held


@inlined
def _send(step: WeightedLinks, row: int, held: Any, target: _Walkers) -> None:
    if flagged(held > repeat(0.0)):
        add_along(step, row, held, target.amounts)
        for link in range(step.links.starts[row], step.links.starts[row + 1]):
            target.visited[step.links.targets[link]] = True
