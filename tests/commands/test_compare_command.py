import io

import pandas as pd
import pytest
from click.testing import CliRunner

import csnlib as csn
from csnlib.cli import main

OWN = """
class Overlap:
    grid = {"sign": [-1, 1]}

    def __init__(self, sign):
        self.sign = sign

    def fit(self, network):
        self.R = network.ratings

    def scores(self, users):
        return self.sign * self.R[users] @ self.R.T @ self.R
"""


def compare(*arguments):
    return CliRunner().invoke(main, ["compare", "--dataset", "synthetic", *arguments])


def test_the_command_prints_what_the_library_finds():
    result = compare("--method", "hhp", "--method", "ucf", "--splits", "2", "--format", "csv")
    splits = [csn.load("synthetic").split(seed=seed) for seed in (0, 1)]
    expected = csn.compare(splits, ["hhp", "ucf"]).summary
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(result.stdout)), expected)


def test_an_own_method_is_tuned(tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    result = compare("--method", f"{tmp_path / 'own.py'}:Overlap", "--per-split")
    assert "sign=1" in result.stdout.splitlines()[1]


@pytest.mark.parametrize("option", ["--method", "--metric", "--reference"])
def test_an_unknown_name_is_one_line(option):
    result = compare(option, "nonsense")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith("Error: Unknown")
