"""Keeping a long sweep's finished work, so that the same call resumes it.

Beside ``results.csv`` stands a folder ``results.csv.progress``. It names the data and parameters,
and holds the running tally of the current pass and the metrics of finished ones.
"""

import hashlib
import inspect
import json
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from csnlib.data.splits import Split
from csnlib.data.spreadsheet import safe_csv
from csnlib.errors import CsnError
from csnlib.evaluation.metrics import Tally
from csnlib.methods.base import Method

# A tally counts blocks, so a change to ``Pass.blocks`` is a change of format.
FORMAT = 3
SECONDS_BETWEEN_SAVES = 5.0


class Progress:
    """The saved state of one sweep. With no output file it keeps nothing."""

    def __init__(self, out: Path | None) -> None:
        self.out = out
        self.folder = None if out is None else out.with_name(f"{out.name}.progress")
        self.last_saved = time.monotonic()

    def claim(
        self, methods: Sequence[Method], splits: Sequence[Split], lengths: Sequence[int]
    ) -> None:
        """Start afresh, or check that what is saved belongs to this very sweep."""
        if self.out is None or self.folder is None:
            return
        identity = {
            "format": FORMAT,
            "data or splits": _digest_splits(splits),
            "methods or parameters": _digest_methods(methods),
            "list lengths": list(lengths),
        }
        label = self.folder / "sweep.json"
        if label.exists():
            saved = json.loads(label.read_text())
            if changed := [key for key, value in identity.items() if saved.get(key) != value]:
                raise CsnError(
                    f"{self.out} belongs to a sweep with other {' and other '.join(changed)}. "
                    f"Name another file, or delete it and {self.folder} to start again."
                )
        elif self.out.exists():
            raise CsnError(f"{self.out} exists and is no sweep's output. Name another file.")
        else:
            self.folder.mkdir(parents=True, exist_ok=True)
            _write_whole(label, json.dumps(identity, indent=1))

    def load(self, name: str) -> dict[str, np.ndarray] | None:
        """Arrays saved under a name, if any."""
        if self.folder is None or not (path := self.folder / f"{name}.npz").exists():
            return None
        with np.load(path) as arrays:
            return dict(arrays)

    def load_tally(self, number: int) -> Tally | None:
        saved = self.load(f"tally-{number}")
        return (
            None if saved is None else Tally(saved["sums"], saved["listed"], int(saved["blocks"]))
        )

    def save_tally(self, number: int, tally: Tally) -> None:
        """Save it, unless that was done a moment ago."""
        if time.monotonic() - self.last_saved >= SECONDS_BETWEEN_SAVES:
            self._save(f"tally-{number}", vars(tally))

    def save_metrics(self, number: int, metrics: dict[str, np.ndarray]) -> None:
        if self.folder is not None:
            self._save(f"metrics-{number}", metrics)
            (self.folder / f"tally-{number}.npz").unlink(missing_ok=True)

    def finish(self, results: pd.DataFrame) -> None:
        if self.out is not None:
            _write_whole(self.out, safe_csv(results))

    def _save(self, name: str, arrays: dict) -> None:
        if self.folder is not None:
            draft = self.folder / "draft.npz"
            np.savez(draft, **arrays)
            draft.replace(self.folder / f"{name}.npz")
            self.last_saved = time.monotonic()


def _write_whole(path: Path, text: str) -> None:
    draft = path.with_name(f".{path.name}.draft")
    draft.write_text(text, encoding="utf-8", newline="")
    draft.replace(path)


def _digest_splits(splits: Sequence[Split]) -> str:
    digest = hashlib.sha256()
    for split in splits:
        train = split.train
        digest.update(json.dumps([split.seed, list(train.users), list(train.items)]).encode())
        for layer in (train.ratings, train.social, split.test):
            digest.update(b"none" if layer is None else np.array(layer.nonzero(), "<i8").tobytes())
        digest.update(b"" if train.times is None else pd.util.hash_array(train.times).tobytes())
    return digest.hexdigest()


def _digest_methods(methods: Sequence[Method]) -> str:
    digest = hashlib.sha256(repr([(each.name, each.parameters) for each in methods]).encode())
    # A user's model may be edited between two runs, under the same name and parameters.
    for kind in dict.fromkeys(type(each.model) for each in methods if hasattr(each, "model")):
        source = Path(inspect.getfile(kind.fit))
        digest.update(source.read_bytes() if source.is_file() else kind.fit.__code__.co_code)
    return digest.hexdigest()
