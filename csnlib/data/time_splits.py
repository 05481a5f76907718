"""Splits that train on the past and test on the future."""

import datetime
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from csnlib.data.network import Network, keep_entries
from csnlib.data.splits import Split
from csnlib.data.values import seconds
from csnlib.errors import CsnError
from csnlib.ranges import SEED, SHARE


@dataclass(frozen=True, eq=False, repr=False)
class TimeSplit(Split):
    """A split whose test links are the latest: of all links, or of each user's."""

    each_user: bool = False


def split_at(network: Network, moment: float | str | datetime.date, seed: int = 0) -> TimeSplit:
    """Train on links made up to and at `moment`, test on later ones, and drop later social links.

    `moment` is a date such as "2024-01-31" (its start, in UTC), or a number as in the time column.
    """
    times, limit = _times(network), _as_number(moment)
    later = times > limit
    if later.all() or not later.any():
        raise CsnError(
            f"No link is dated {'up to' if later.all() else 'after'} {moment}. Times run from "
            f"{_shown(times.min())} to {_shown(times.max())}."
        )
    return _hiding(network, later, np.full(len(network.users), limit), seed, each_user=False)


def split_last(network: Network, seed: int = 0) -> TimeSplit:
    """Test on the last link of each user who has two or more; `seed` chooses among equal times.

    Social links that a user made after their test link are dropped.
    """
    times = _times(network)
    users = network.ratings.nonzero()[0]
    draws = np.random.PCG64(SEED.check("seed", seed)).random_raw(len(times))
    last = np.lexsort((draws, times, users))[
        network.ratings.indptr[1:][network.user_degrees > 1] - 1
    ]
    if not len(last):
        raise CsnError("No user has two links, so there is no last link to hold out.")
    hidden, limits = np.zeros(len(times), bool), np.full(len(network.users), np.inf)
    hidden[last], limits[users[last]] = True, times[last]
    return _hiding(network, hidden, limits, seed, each_user=True)


def validation_split(split: Split, share: float = 0.125) -> Split:
    """Cut validation links from the training links, in the way that the test links were cut."""
    if not isinstance(split, TimeSplit):
        return split.train.split(share, split.seed)
    if split.each_user:
        return split_last(split.train, split.seed)
    times = _times(split.train)
    earlier = times[times < times.max()]
    if not len(earlier):
        raise CsnError("All training links have one time, so none can be held out as the latest.")
    moment = np.quantile(times, 1 - SHARE.check("share", share), method="inverted_cdf")
    return split_at(split.train, min(moment, earlier.max()), split.seed)


def _hiding(
    network: Network, hidden: np.ndarray, limits: np.ndarray, seed: int, each_user: bool
) -> TimeSplit:
    """`limits` holds, for each user, the time after which their social links are unknown."""
    train = network.keep_links(~hidden)
    if network.social is not None:
        if network.social_times is None:
            _refuse_unread_times(network)
            note = {"social links kept, as they have no times": network.social.nnz}
        else:
            scales = np.abs([np.median(network.social_times), np.median(_times(network))])
            if scales.max() > max(100 * scales.min(), 1e8):
                raise CsnError("The two files give times in different units. Write them alike.")
            known = network.social_times <= limits[network.social.nonzero()[0]]
            social = keep_entries(network.social, known)
            train = replace(train, social=social, social_times=network.social_times[known])
            note = {"social links dropped, as they are later than the split": int((~known).sum())}
        train = replace(train, notes={**train.notes, **note})
    return TimeSplit(train, keep_entries(network.ratings, hidden), seed, each_user)


UNREAD_TIMES = "Times left unread, rows"


def _refuse_unread_times(network: Network) -> None:
    for note in network.notes:
        if note.endswith(UNREAD_TIMES):
            raise CsnError(note.removesuffix(UNREAD_TIMES).strip())


def _times(network: Network) -> np.ndarray:
    if network.times is None:
        _refuse_unread_times(network)
        raise CsnError(
            "A split by time needs a time column in the ratings. Name it: --column time=COLUMN."
        )
    return network.times


def _as_number(moment: float | str | datetime.date) -> float:
    text = pd.Series([str(moment)])
    number = pd.to_numeric(text, errors="coerce").fillna(seconds(text)).iloc[0]
    if not np.isfinite(number):
        raise CsnError(f"The moment {moment!r} is neither a number nor a date such as 2024-01-31.")
    return float(number)


def _shown(time: float) -> str:
    plausible_date = 1e8 < time < 1e10
    return f"{time:.15g}" + (f" ({pd.Timestamp(time, unit='s')})" if plausible_date else "")
