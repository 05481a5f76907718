import io
import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner

import csnlib as csn
from csnlib.cli import main
from csnlib.commands.parameters import parse_value


def evaluate(line):
    return CliRunner().invoke(main, ["evaluate", *line.split()], catch_exceptions=False)


def test_a_grid_as_csv_equals_the_library_call():
    result = evaluate(
        "--dataset synthetic --method brw -p lam=0:0.3:0.1 -p steps=2,3 -L 20,10 "
        "--splits 2 --seed 5 --format csv"
    )
    splits = [csn.load("synthetic").split(seed=seed) for seed in (5, 6)]
    grid = {"lam": [0, 0.1, 0.2, 0.3], "steps": [2, 3], "lengths": [10, 20]}
    expected = csn.sweep(csn.BiasedRandomWalk, splits, **grid)
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(result.stdout)), expected)


def test_given_test_links_with_a_note_on_standard_error(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.txt").write_text("1 1\n2 1\n2 2\n3 3\n")
    (tmp_path / "test.txt").write_text("1 2\n")
    result = evaluate("--ratings train.txt --test test.txt --method hhp -p lam=1 -L 1 --format csv")
    assert pd.read_csv(io.StringIO(result.stdout)).precision.tolist() == [1]
    assert result.stderr.count("Note: hamming is empty") == 1


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("class Mine(", "mine.py, line 1: '(' was never closed"),
        ("import no_such_package", "mine.py, line 1: ModuleNotFoundError"),
        ("class Mine:\n def fit(self, network):\n  1 / 0", "mine.py, line 3: ZeroDivisionError"),
        (
            "class Mine:\n def fit(self, network): pass\n def scores(self, users): users[999]",
            "mine.py, line 3: IndexError",
        ),
    ],
)
def test_a_fault_in_an_own_method_names_its_line(code, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(code)
    result = evaluate("--dataset synthetic --method mine.py:Mine")
    assert result.exit_code == 1
    assert message in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--method mdd", "Did you mean 'md'"),
        ("--method brw -p lam=2", "at most 1"),
        ("--method brw -p lam=nan", "not nan"),
        ("--method brw -p lam", "NAME=VALUE"),
        ("--method brw -p lam=0.1 -p lam=0.2", "given twice"),
        ("--method brw -p lam=1:0:0.1", "not a range"),
        ("--method brw -p lam=0:1:0", "not a range"),
        ("--method brw -p lam=0:1:1e-9", "the limit is 100,000"),
        ("--method brw -p lam=,", "at least one value for lam"),
        ("--method brw -p lengths=3", "Valid: lam, steps"),
        ("--method md -L 0", "at least 1"),
        ("--method absent.py:Model", "no such file"),
    ],
)
def test_bad_input_gets_a_message(options, message):
    result = evaluate(f"--dataset synthetic {options}")
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0:1:0.25", [0, 0.25, 0.5, 0.75, 1]),
        ("0:0.35:0.1", [0, 0.1, 0.2, 0.3]),
        ("0:-1:-0.5", [0, -0.5, -1]),
        ("2:4,10", [2, 3, 4, 10]),
        ("[1, 2]", [1, 2]),
        ("lin, lout", ["lin", "lout"]),
        ("1e-3", 0.001),
    ],
)
def test_lists_and_ranges(text, value):
    assert parse_value(text) == value


def test_help_imports_no_heavy_library():
    code = "import sys, csnlib.cli; print({'numba', 'numpy', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
