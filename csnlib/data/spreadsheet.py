"""CSV that is safe to open in a spreadsheet."""

import re

import pandas as pd

FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def safe_csv(frame: pd.DataFrame) -> str:
    """The frame as CSV without its index. Text that would run as a formula gets a leading '."""
    safe = frame.rename(columns=as_text)
    for position, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            cells = [as_text(cell) for cell in frame.iloc[:, position].tolist()]
            safe.isetitem(position, pd.Series(cells, index=frame.index, dtype=object))
    return safe.to_csv(index=False, lineterminator="\n")


def as_text(cell: object) -> object:
    if isinstance(cell, str) and FORMULA.match(cell) and not NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell
