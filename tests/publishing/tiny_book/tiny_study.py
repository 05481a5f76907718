import pandas as pd

from csnlib.study.record import experiment


@experiment
def degrees(network, *, factors):
    return pd.DataFrame({"item": network.items, "degree": network.item_degrees * sum(factors)})
