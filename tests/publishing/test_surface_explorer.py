"""The alpha × beta explorer, driven in a browser and checked against the page's own download."""

import pandas as pd
import pytest

pytestmark = pytest.mark.slow

FALLBACK = '[data-anchor="paper1-explorer"]'


def choose(page, **choices):
    for name, label in choices.items():
        page.select_option(f'.surface-explorer select[name="{name}"]', label)


def test_the_controls_keep_their_state_and_hover_gives_the_value(open_page):
    page = open_page("hybrid-results")
    grid = pd.read_csv(page.locator(f"{FALLBACK} a[download]").evaluate("link => link.href"))
    cells = grid.query("dataset == 'lastfm' and social == 'lout' and length == 20")
    assert page.locator(f"{FALLBACK} img").is_hidden()

    choose(page, social="LOUT", metric="Recall", length="20", dataset="FriendFeed")
    choose(page, dataset="Last.fm")
    reading = page.inner_text(".surface-reading")
    best = cells.loc[cells["recall"].idxmax()]
    assert f"at ({best['alpha']:g}, {best['beta']:g})" in reading
    assert "Published" not in reading

    area = page.locator(".surface-plot .nsewdrag")
    area.scroll_into_view_if_needed()
    box = area.bounding_box()
    area.hover(position={"x": box["width"] * 0.2, "y": box["height"] * 0.3})
    place, value = page.locator(".surface-plot .hovertext tspan.line").all_text_contents()
    alpha, beta = (float(part.split("=")[1]) for part in place.split(","))
    assert alpha > beta
    expected = cells.set_index(["alpha", "beta"]).loc[(alpha, beta), "recall"]
    assert float(value.removeprefix("Recall")) == pytest.approx(expected, abs=6e-5)

    choose(page, dataset="Epinions", social="RWR", metric="Precision", length="10")
    assert "Published: 0.0526 at (2.8, 0.4)" in page.inner_text(".surface-reading")


def test_without_scripts_the_picture_stays(open_page):
    page = open_page("hybrid-results")
    with page.context.browser.new_context(java_script_enabled=False) as context:
        plain = context.new_page()
        plain.goto(page.url)
        assert plain.locator(f"{FALLBACK} img").is_visible()
        assert plain.locator(".surface-explorer").is_hidden()


def test_in_dark_mode_the_light_text_is_not_put_on_a_light_card(open_page):
    page = open_page("hybrid-results")
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    card = page.locator(".text_html:has(.surface-explorer)")
    assert card.evaluate("card => getComputedStyle(card).backgroundColor") == "rgba(0, 0, 0, 0)"
