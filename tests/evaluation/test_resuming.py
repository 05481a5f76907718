import subprocess
import sys

import numpy as np
import pandas as pd
import plain
import pytest

import csnlib as csn
from csnlib.evaluation import passes, saving, sweeps

NETWORK = plain.random_network(1, users=200, items=80)
SPLITS = [NETWORK.split(seed=0), NETWORK.split(seed=1)]


def run(out, splits=SPLITS, **changes):
    return csn.sweep(csn.HHP, splits, out=out, **({"lam": [0, 0.5], "lengths": [5]} | changes))


def test_an_interrupted_sweep_does_only_the_remaining_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(passes, "_MOST_USERS_PER_BLOCK", 64)
    whole, out, added = run(None), tmp_path / "grid.csv", []
    add = sweeps.Tally.add

    def add_until_interrupted(tally, *arguments):
        added.append(tally.blocks)
        if len(added) == 7:
            raise KeyboardInterrupt
        add(tally, *arguments)

    monkeypatch.setattr(saving, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(sweeps.Tally, "add", add_until_interrupted)
    with pytest.raises(KeyboardInterrupt):
        run(out)
    assert not out.exists()
    pd.testing.assert_frame_equal(run(out), whole, check_exact=True)
    pd.testing.assert_frame_equal(run(out), whole, check_exact=True)
    assert added[6] == added[7] > 0
    assert len(added) == 1 + sum(-(-users // 64) for users in whole.users[::2])
    pd.testing.assert_frame_equal(pd.read_csv(out), whole)


def test_other_blocks_need_another_format():
    # A saved tally counts blocks, so it would be resumed wrongly if their users changed.
    split = SPLITS[0]
    blocks = passes.Pass([csn.HHP()], split.train, split.test, [5], 0).blocks(np.arange(200))
    tests = split.test.sum(axis=1)
    assert (saving.FORMAT, [len(block) for block in blocks]) == (3, [192, 8])
    assert np.concatenate(blocks).tolist() == sorted(range(200), key=lambda user: -tests[user])


KILLED = """
import os, sys
import csnlib as csn
from csnlib.evaluation import saving
from csnlib.cli import main

saving.SECONDS_BETWEEN_SAVES = 0
save = saving.Progress.save_tally
def save_and_die(progress, number, tally):
    save(progress, number, tally)
    if tally.blocks == 2:
        os._exit(9)
saving.Progress.save_tally = save_and_die
main(sys.argv[1:])
"""


def test_the_same_command_resumes_after_a_kill(tmp_path):
    out = tmp_path / "grid.csv"
    arguments = ["evaluate", "--dataset", "synthetic", "--method", "hhp", "-p", "lam=0,1"]
    command = [sys.executable, "-c", KILLED, *arguments, "--out", str(out)]
    # A second run that began again would reach block 2, and die again.
    assert [subprocess.run(command).returncode for _ in range(2)] == [9, 0]
    expected = csn.sweep(csn.HHP, csn.load("synthetic").split(), lam=[0, 1])
    pd.testing.assert_frame_equal(pd.read_csv(out), expected)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"lam": [0, 0.6]}, "other methods or parameters"),
        ({"lengths": [6]}, "other list lengths"),
        ({"splits": [NETWORK.split(0.3, 0), SPLITS[1]]}, "other data or splits"),
    ],
)
def test_other_data_or_parameters_are_not_mixed_in(tmp_path, changes, message):
    out = tmp_path / "grid.csv"
    run(out)
    before = out.read_bytes()
    with pytest.raises(csn.CsnError, match=message):
        run(out, **changes)
    assert out.read_bytes() == before


def test_an_unrelated_file_is_not_overwritten(tmp_path):
    (out := tmp_path / "ratings.csv").write_text("mine")
    with pytest.raises(csn.CsnError, match="no sweep's output"):
        run(out)
    assert out.read_text() == "mine"
