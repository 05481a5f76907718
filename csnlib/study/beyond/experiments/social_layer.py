"""The real social layer against none, against fakes and against parts of itself."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

import csnlib as csn
from csnlib.data.network import Network
from csnlib.selection import controls
from csnlib.selection.statistics import paired_differences
from csnlib.study.beyond.tuned import (
    picked,
    rounds,
    tuned_scores,
    usable_methods,
    user_scores,
)
from csnlib.study.record import experiment

SOCIAL_METHODS = ("hybrid", "brw", "social-ease")
LAYERS = ("real", "half", "a tenth", "rewired", "shuffled")


@experiment
def social_controls(
    network: Network,
    *,
    methods: Sequence[str] = SOCIAL_METHODS,
    splits: int = 3,
    seed: int = 0,
    test_share: float = 0.2,
    length: int = 10,
) -> pd.DataFrame:
    """Precision with each social ``layer``, ``against`` none; and the real one against the fakes.

    A method keeps the setting that it picked with the real layer. With none, it is tuned afresh.
    """
    if not network.has_social:
        return pd.DataFrame()
    names, users = usable_methods(methods, network), []
    # Without its social layer, each of the others is a simpler method that is tuned already.
    twins = {"brw": (network, "md"), "social-ease": (network, "ease")}
    for each in rounds(splits, seed, test_share, length):
        for name in names:
            alone = twins.get(name, (replace(network, social=None, social_times=None), name))
            users.append(tuned_scores(*alone, each).assign(method=name, layer="none"))
            users.append(tuned_scores(network, name, each).assign(layer="real"))
        settings = {name: picked(network, name, each) for name in names}
        altered = (
            controls.thinned(network, 0.5, each.seed),
            controls.thinned(network, 0.1, each.seed),
            controls.rewired(network, each.seed),
            controls.shuffled(network, each.seed),
        )
        for layer, changed in zip(LAYERS[1:], altered, strict=True):
            users.append(user_scores(settings, each.split(changed), length).assign(layer=layer))
    contrasts = [(layer, "none") for layer in LAYERS] + [("real", "rewired"), ("real", "shuffled")]
    rows = pd.DataFrame(
        [(name, *contrast) for name in names for contrast in contrasts],
        columns=["method", "layer", "against"],
    )
    cases = pd.concat(users).assign(method=lambda frame: frame["method"] + frame["layer"])
    pairs = [(name + layer, name + against) for name, layer, against in rows.to_numpy()]
    return rows.join(paired_differences(cases, pairs).drop(columns=["method", "reference"]))


@experiment
def taste_dial(
    _network: Network, *, tastes: Sequence[float], splits: int = 3, seed: int = 0, length: int = 10
) -> pd.DataFrame:
    """The controls on synthetic networks, in which friends share more and more taste."""
    return pd.concat(
        social_controls(
            csn.synthetic(users=800, items_per_user=12, shared_taste=taste, seed=seed),
            methods=["social-ease"],
            splits=splits,
            seed=seed,
            length=length,
        ).assign(shared_taste=taste)
        for taste in tastes
    )
