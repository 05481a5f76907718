import numpy as np
import pytest

import csnlib as csn
from csnlib.study.walk_explorer import explorer_html

pytestmark = pytest.mark.slow


@pytest.fixture
def alone(tmp_path):
    path = tmp_path / "explorer.html"
    path.write_text(f'<meta charset="utf-8">{explorer_html("U3", 0.5, 2)}', encoding="utf-8")
    return path


def chances(page):
    return [float(node.get_attribute("data-chance")) for node in page.locator("[data-node]").all()]


def steer(page, start, lam, steps):
    page.select_option(".walk-explorer [name=start]", start)
    page.fill(".walk-explorer [name=lam]", str(lam))
    page.fill(".walk-explorer [name=steps]", str(steps))


def test_the_explorer_agrees_with_the_library(open_file, alone):
    page, network = open_file(alone), csn.load("figure1")
    settings = [(0, 3), (0.37, 12), (1, 4), (0.8, 1), (0.25, 5)]
    for row, (lam, steps) in enumerate(settings):
        steer(page, network.users[row], lam, steps)
        scores = csn.BiasedRandomWalk(lam=lam, steps=steps).fit(network).scores([row])[0]
        shown = chances(page)
        np.testing.assert_allclose(shown[5:], scores, atol=1e-12)
        assert sum(shown) == pytest.approx(1)


def test_without_scripts_the_opening_state_stays_as_a_picture(browser, alone):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(alone.as_uri())
        assert page.locator("svg").is_visible()
        assert page.locator("form").is_hidden()
        assert page.text_content("[data-node=O5] .chance") == "0.083"


def test_the_explorer_works_in_its_chapter_on_a_phone(open_page):
    page = open_page("walk-method")
    page.set_viewport_size({"width": 360, "height": 700})
    reading = page.locator(".walk-explorer .reading")
    steer(page, "U3", 0.5, 2)
    assert "O5 (0.0833)" in reading.text_content()
    steer(page, "U3", 0, 2)
    assert reading.text_content() == "The walker is on no item that is new to U3."
    box = page.locator(".walk-explorer").bounding_box()
    assert box["x"] + box["width"] <= 360


@pytest.mark.parametrize("state", [("U9", 0.5, 2), ("U1", 1.5, 2), ("U1", 0.5, 99)])
def test_an_impossible_opening_state_is_refused(state):
    with pytest.raises(csn.CsnError):
        explorer_html(*state)
