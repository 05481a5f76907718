"""Keeps tests off the network, and makes skips visible: in CI a skip is a failure."""

import os
from pathlib import Path

import pytest

os.environ["CSN_OFFLINE"] = "1"
if os.environ.get("CSN_DATA"):
    # Tests change folder and start processes, so a relative path would be lost.
    os.environ["CSN_DATA"] = str(Path(os.environ["CSN_DATA"]).resolve())


def pytest_runtest_setup(item):
    folder = os.environ.get("CSN_DATA")
    if item.get_closest_marker("real_data") and not (folder and Path(folder, "epinions").is_dir()):
        pytest.skip("needs the real data sets in $CSN_DATA")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure in CI: {report.longrepr}"
    return report
