"""A seeded generator of coupled networks, for work that needs no real data."""

import hashlib

import numpy as np
import pandas as pd

from csnlib.data.network import Network
from csnlib.errors import CsnError
from csnlib.ranges import COUNT, SEED, Range

MOST_DRAWS = 50_000_000
# Tastes lie on a circle of length 1. Most of a user's items lie within about this of their own.
TASTE_WIDTH = 0.04
OWN_TASTE_SHARE = 0.7


def synthetic(
    users: int = 400,
    items: int | None = None,
    items_per_user: float = 25,
    leaders_per_user: float = 12,
    reciprocity: float = 0.45,
    shared_taste: float = 0.7,
    seed: int = 0,
) -> Network:
    """A made-up network with heavy-tailed degrees. Users are u1, u2, ... and items o1, o2, ...

    `shared_taste` is the chance that a leader is picked among users of like taste: at 0 the social
    layer says nothing about items. `items` defaults to 1.5 for each user; those that nobody
    collects are left out. Mean degrees and reciprocity are approximate, as repeated draws merge.
    """
    users = Range(2, whole=True).check("users", users)
    items = COUNT.check("items", round(1.5 * users) if items is None else items)
    items_per_user = Range(1).check("items_per_user", items_per_user)
    leaders_per_user = Range(0).check("leaders_per_user", leaders_per_user)
    reciprocity = Range(0, 1).check("reciprocity", reciprocity)
    shared_taste = Range(0, 1).check("shared_taste", shared_taste)
    seed = SEED.check("seed", seed)
    if items + users * (items_per_user + leaders_per_user) > MOST_DRAWS:
        raise CsnError(f"A synthetic network may have at most {MOST_DRAWS:,} items and links.")

    rng = np.random.default_rng(seed)
    fame = _shares(rng, users, spread=0.9)
    taste = np.cumsum(fame) - fame / 2  # The middle of the user's own arc of the circle.

    collector = _repeat(np.rint(users * items_per_user * _shares(rng, users, spread=0.8)), 1)
    item = _pick(rng, taste[collector], _shares(rng, items, spread=1.1), OWN_TASTE_SHARE)

    # A returned link makes two mutual links out of one.
    returned_share = reciprocity / (2 - reciprocity)
    draws = users * leaders_per_user / (1 + returned_share)
    follower = _repeat(rng.poisson(draws * _shares(rng, users, spread=0.7)), 0)
    leader = _pick(rng, taste[follower], fame, shared_taste)
    follows = np.unique(np.column_stack([follower, leader])[follower != leader], axis=0)
    follows = np.vstack([follows, follows[rng.random(len(follows)) < returned_share, ::-1]])

    # Shuffled, so that an id says nothing about taste.
    user_ids = "u" + pd.Index(rng.permutation(users) + 1).astype(str)
    item_ids = "o" + pd.Index(rng.permutation(items) + 1).astype(str)
    settings = [users, items, items_per_user, leaders_per_user, reciprocity, shared_taste, seed]
    plain = [int(value) if value % 1 == 0 else value for value in settings]
    return Network.from_links(
        pd.DataFrame({"user": user_ids[collector], "item": item_ids[item]}).drop_duplicates(),
        pd.DataFrame(
            {"user": user_ids[follows[:, 0]], "leader": user_ids[follows[:, 1]]}
        ).drop_duplicates(),
        name="synthetic",
        checksums={"settings": hashlib.sha256(repr(plain).encode()).hexdigest()},
    )


def _shares(rng: np.random.Generator, count: int, spread: float) -> np.ndarray:
    weights = rng.lognormal(sigma=spread, size=count)
    return weights / weights.sum()


def _repeat(degrees: np.ndarray, least: int) -> np.ndarray:
    return np.repeat(np.arange(len(degrees)), np.maximum(degrees, least).astype(int))


def _pick(
    rng: np.random.Generator, tastes: np.ndarray, arcs: np.ndarray, near_share: float
) -> np.ndarray:
    """For each taste, the arc of the circle that holds a point drawn near it, or anywhere."""
    near = (tastes + rng.laplace(scale=TASTE_WIDTH, size=len(tastes))) % 1
    points = np.where(rng.random(len(tastes)) < near_share, near, rng.random(len(tastes)))
    return np.searchsorted(np.cumsum(arcs)[:-1], points)
