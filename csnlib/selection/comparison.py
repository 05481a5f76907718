"""A fair comparison: tune on validation links, refit, and score once on test links."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd
from tqdm import tqdm

from csnlib.data.network import Network
from csnlib.data.splits import Split
from csnlib.errors import CsnError, unknown_name
from csnlib.evaluation.definitions import LOWER_IS_BETTER, METRICS
from csnlib.evaluation.sweeps import final_scores
from csnlib.methods.blend import is_small
from csnlib.methods.registry import method_class
from csnlib.selection.statistics import paired_differences
from csnlib.selection.trials import setting_text
from csnlib.selection.tuning import candidates, search

METHODS = (
    *("popularity", "ucf", "itemknn", "md", "hhp", "bhc", "pd", "rp3beta"),
    *("hybrid", "brw", "ease", "social-ease", "auto"),
)
_NEED_SOCIAL, _NEED_DENSE = {"brw", "social-ease"}, {"ease", "social-ease"}


@dataclass(frozen=True, eq=False)
class Comparison:
    """The outcome of ``compare``.

    Attributes:
        summary: A row for each method, best first: its mean metrics, and its ``difference`` from
            the ``reference`` method, with a 95% interval from ``low`` to ``high``, ``p`` and
            ``outcome``. Intervals come from a paired bootstrap over users, and hold for all rows
            at once.
        results: A row for each method and split: the ``setting`` that was picked, how many were
            ``tried``, its metric on the ``validation`` links, and the metrics on the test links.
        per_user: A row for each method, split and user.
    """

    summary: pd.DataFrame
    results: pd.DataFrame
    per_user: pd.DataFrame

    def __repr__(self) -> str:
        return repr(self.summary)

    def _repr_html_(self) -> str:
        return self.summary.to_html(index=False)


def compare(
    splits: Split | Iterable[Split],
    methods: Iterable[Any] | str | type | None = None,
    length: int = 10,
    metric: str = "precision",
    reference: str | None = None,
) -> Comparison:
    """Tune each method as ``tune`` does, fit it on all training links, and test it once.

    Args:
        splits: A split, or several with different seeds.
        methods: Names and classes, which are tuned, or methods that are already made, which are
            used as they are. By default, all the book's methods that the network allows.
        length: The list length.
        metric: The accuracy metric that is tuned and compared.
        reference: The name of the method that the others are set against. By default, the best
            on validation links.
    """
    splits = list(splits) if isinstance(splits, Iterable) else [splits]
    if not splits or not all(isinstance(each, Split) for each in splits):
        raise CsnError("A comparison needs splits, such as network.split(test_share=0.2, seed=0).")
    if len({each.seed for each in splits}) < len(splits):
        raise CsnError("Two splits have the same seed. Give each its own.")
    if methods is None:
        methods = usable(METHODS, splits[0].train)
        if left_out := [name for name in METHODS if name not in methods]:
            logging.getLogger(__name__).warning(
                f"Left out, for want of a social layer or for size: {', '.join(left_out)}."
            )
    entrants = _named(methods, splits[0].train)
    if reference is not None and reference not in entrants:
        raise unknown_name("reference", reference, entrants)

    results, per_user = [], []
    rounds = [(split, name) for split in splits for name in entrants]
    for split, name in tqdm(rounds, unit=" methods", delay=2, leave=False, disable=None):
        trial = search(entrants[name], split, length, metric)
        overall, users = final_scores(trial.picked, split, length)
        results.append(overall.assign(method=name, **tuning_notes(trial.table(), metric)))
        per_user.append(users.assign(method=name))
    frames = pd.concat(results, ignore_index=True), pd.concat(per_user, ignore_index=True)
    return Comparison(summarise(*frames, metric, reference), *frames)


def usable(names: Iterable[str], network: Network) -> list[str]:
    """The methods among these that have something to add on this network, and fit in memory."""
    barred = set() if network.has_social else set(_NEED_SOCIAL)
    barred |= set() if is_small(network) else _NEED_DENSE
    return [name for name in names if name not in barred]


def tuning_notes(tried: pd.DataFrame, metric: str) -> dict[str, Any]:
    """What ``results`` says of a search."""
    picked = tried[tried["picked"]].iloc[0]
    return {"setting": picked["setting"], "tried": len(tried), "validation": picked[metric]}


def summarise(
    results: pd.DataFrame, per_user: pd.DataFrame, metric: str, reference: str | None
) -> pd.DataFrame:
    """``Comparison.summary``, from its other two frames."""
    means = results.groupby("method", sort=False)[["validation", *METRICS]].mean()
    ascending = metric in LOWER_IS_BETTER
    if reference is None:
        reference = means["validation"].sort_values(ascending=ascending, kind="stable").index[0]
    summary = means.drop(columns="validation").assign(reference=reference)
    if pairs := [(name, reference) for name in means.index if name != reference]:
        differences = paired_differences(per_user, pairs, [metric]).set_index("method")
        summary = summary.join(differences[["difference", "low", "high", "p", "outcome"]])
    else:
        summary = summary.assign(**dict.fromkeys(["difference", "low", "high", "p"], float("nan")))
    summary.loc[reference, "outcome"] = "reference"
    return summary.sort_values(metric, ascending=ascending, kind="stable").reset_index()


def _named(methods: Any, network: Network) -> dict[str, Any]:
    """Each method by its name in the results. Mistakes are found here, before any work."""
    given = [methods] if isinstance(methods, str) or not isinstance(methods, Iterable) else methods
    kinds = [method_class(each) if isinstance(each, str) else each for each in given]
    firsts = [candidates(kind, network)[0][0] for kind in kinds]
    names = [first.name for first in firsts]
    entrants = {}
    for kind, first in zip(kinds, firsts, strict=True):
        name = first.name
        if name == "social-ease":
            network.require_social()
        if names.count(name) > 1 and not isinstance(kind, type):
            name = f"{name} {setting_text(first, list(first.parameters))}".strip()
        if name in entrants:
            raise CsnError(f"The method {name} is given twice.")
        entrants[name] = kind
    if not entrants:
        raise CsnError("Give at least one method.")
    return entrants
