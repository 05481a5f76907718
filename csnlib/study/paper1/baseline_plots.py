"""Fig. 7."""

import pandas as pd

from csnlib.study import show, style

# Each parameter's name, and the place on its axis where the method becomes a simpler one.
AXES = {"hhp": "λ (0 is HC, 1 is MD)", "bhc": "λ (1 is HC)", "pd": "ε (0 is MD)"}


def auc_curves(curves: pd.DataFrame) -> None:
    """Show Fig. 7: a row for each data set, and a column for each method."""
    datasets = curves.groupby("dataset", sort=False)
    figure, rows = style.panels(len(datasets), 3, height=2.0, sharey="row", sharex="col")
    for row, (dataset, results) in zip(rows, datasets, strict=True):
        for axes, (method, label) in zip(row, AXES.items(), strict=True):
            curve = results[results["method"] == method]
            axes.plot(curve["parameter"], curve["auc"], marker=".", color=style.colour(dataset))
            peak = curve.nlargest(1, "auc")
            axes.plot(peak["parameter"], peak["auc"], "o", ms=8, mfc="none", mec=style.BLACK)
            axes.set(title=f"{style.label(dataset)}, {style.label(method)}", xlabel=label)
            axes.margins(y=0.1)
            axes.label_outer()
        row[0].set_ylabel("AUC")
    show.figure(
        figure,
        curves,
        anchor="paper1-fig7",
        caption="AUC of HHP, BHC and PD against their parameter, on one split. A ring marks each "
        "peak. None of the three uses the social layer.",
        alt="Line charts of AUC against the parameter of HHP, BHC and PD, for each data set.",
    )
