"""The report in a browser, with no network."""

import pytest
from agent_examples import first

from pandemic_agents import run_suite

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror='document.title=1'>"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    out = tmp_path_factory.mktemp("report")
    run_suite("quick", {"heuristic": "heuristic", MARKUP: ["random", first]}, out, games=30)
    # It needs no other file, so it is opened from a folder that has none.
    return (out / "report.html").rename(tmp_path_factory.mktemp("alone") / "report.html")


@pytest.mark.parametrize("width", [1280, 360])
def test_every_chart_shows_and_the_page_fits(open_page, report, width):
    page = open_page(report, width=width)
    sections = page.run("[...document.querySelectorAll('h2')].map(heading => heading.id)")
    assert sections[:2] == ["costs", "training"]
    assert {"wins", "differences", "aggregates", "matrices", "ratings", "roles"} <= set(sections)
    widths = page.run("[...document.images].map(image => image.naturalWidth)")
    # Wins and losses, each side's profiles, three matrices, and the winner's roles.
    assert len(widths) == 2 + 2 + 3 + 1
    assert all(widths)
    page.run("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.run("document.documentElement.scrollWidth") <= width
    assert MARKUP in page.run("document.body.innerText")
    assert (page.errors, page.requests) == ([], [])


def test_a_replay_in_it_steps(open_page, report):
    page = open_page(report, width=1280)
    frame = page.tab.frame_locator("iframe").first
    before = frame.locator("body").inner_text()
    frame.locator("#next").click()
    assert frame.locator("body").inner_text() != before
    assert (page.errors, page.requests) == ([], [])
