"""The metrics of an independent implementation, on a fixed split of three real data sets."""

import os
from functools import cache
from pathlib import Path

import pandas as pd
import pytest

import csnlib as csn
from csnlib.commands.parameters import parse_parameters
from csnlib.methods.registry import make_method

pytestmark = pytest.mark.real_data

RATINGS = {
    "epinions": ("ratings_data.txt", 0),
    "lastfm": ("user_artists.dat", 1),
    "filmtrust": ("ratings.txt", 0),
}


@cache
def expected_rows():
    path = Path(os.environ["CSN_DATA"]).parent / "expected.csv"
    if not path.exists():
        pytest.skip("needs expected.csv beside $CSN_DATA")
    rows = pd.read_csv(path, keep_default_na=False)
    assert len(rows) == 54
    return rows


@cache
def every_fifth_link(dataset):
    file, header_lines = RATINGS[dataset]
    path = Path(os.environ["CSN_DATA"], dataset, file)
    rows = [line.split()[:2] for line in path.read_text().splitlines()[header_lines:]]
    links = pd.DataFrame(rows, columns=["user", "item"]).drop_duplicates(ignore_index=True)
    held_out = links.index % 5 == 4
    train = csn.Network.from_links(links[~held_out], csn.load(dataset).social_links())
    return csn.Split.from_links(train, links[held_out])


@pytest.mark.parametrize("number", range(54))
def test_expected_row(number):
    row = expected_rows().iloc[number]
    parameters = parse_parameters(row.parameters.split())
    method = make_method(row.method, **parameters)
    found = csn.evaluate(method, every_fifth_link(row.dataset), row.length).iloc[0]
    tolerance = 1e-3 if parameters.get("alpha") == parameters.get("beta") == 5 else 2e-6
    for metric in ("precision", "recall", "f1", "auc", "ranking_score"):
        assert found[metric] == pytest.approx(row[metric], abs=tolerance), metric
    assert found.hamming == pytest.approx(row.hamming, abs=3e-3)
    assert found.users == row.users


def test_most_filmtrust_users_get_no_score_from_the_hybrid():
    found = csn.evaluate(csn.Hybrid(), every_fifth_link("filmtrust")).iloc[0]
    assert round(found.unscored * found.users) == 829
