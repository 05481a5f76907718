"""csn book and csn record, on a tiny book."""

import json

import pytest
from stand_ins import stand_in_friendfeed

pytestmark = pytest.mark.slow


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_a_recorded_page_builds_without_data_and_says_so(tiny, monkeypatch, tmp_path):
    stand_in_friendfeed(monkeypatch, tmp_path / "data")
    assert "added tiny_study/degrees-friendfeed" in tiny.csn("record")
    page = tiny.work / "_build/html/book/counts.html"
    tiny.csn("book")
    computed, downloads = (
        page.read_text(encoding="utf-8"),
        snapshot(page.parents[1] / "_static/results"),
    )
    assert "Recorded results" not in computed

    nothing = {"CSN_DATA": str(tmp_path / "nothing")}
    tiny.csn("book", **nothing)
    assert page.read_text(encoding="utf-8").count("Recorded results") == 1
    assert len(downloads) == 3
    assert snapshot(page.parents[1] / "_static/results") == downloads

    record = snapshot(tiny.root / "data/results")
    assert "cannot be had" in tiny.csn("record", fails=True, **nothing)
    assert snapshot(tiny.root / "data/results") == record


def test_recording_drops_what_no_page_uses(tiny):
    edit(tiny.root / "book/counts.md", '"friendfeed"', '"figure1"')
    tiny.csn("record", "counts")
    edit(tiny.root / "book/counts.md", "[1.0]", "[2.0]")
    assert "removed" in tiny.csn("record", "counts", "--missing")
    (about,) = tiny.root.glob("data/results/*/*.json")
    entry = json.loads(about.read_bytes())
    assert (entry["parameters"], entry["pages"]) == ({"factors": [2]}, ["counts"])
    assert about.with_suffix(".csv").read_text().splitlines()[:2] == ["item,degree", "O1,4"]


def test_a_warning_fails_the_build_and_spares_the_earlier_site(tiny):
    # Its link to a page that is left out is no warning.
    tiny.csn("book", "--only", "start", "--out", "site")
    earlier = snapshot(tiny.work)
    edit(tiny.root / "book/start.md", "See", "{nonsense}`role`")
    assert "start.md" in tiny.csn("book", "--only", "start", "--out", "site", fails=True)
    assert snapshot(tiny.work) == earlier
