"""The site in headless Chromium, opened from `file://`."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from samples import format_adr, write_adr, write_file

import agdr

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

ATTACK = "window.hasRun = true"
HOSTILE_TITLE = f"</script><img src=x onerror='{ATTACK}'>"
HOSTILE_BODY = f"""<script>{ATTACK}</script>

<img src="x" onerror="{ATTACK}"> <svg onload="{ATTACK}"></svg> <iframe src="https://example.com"></iframe>

[Markdown link](javascript:{ATTACK.replace(" ", "")}) <a href="javascript:{ATTACK}">HTML link</a>

![remote](https://example.com/pixel.png)
"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def overview_url():
    write_adr(1, "Superseded by ADR-2", "Keep prices in memory.", "Cache in memory")
    write_adr(2, body="Keep prices in Redis, as [the queue](0003-queue.md) does.", title="Cache in Redis")
    write_file(
        "doc/adr/0003-queue.md",
        "---\ntags: [jobs]\n---\n\n" + format_adr(3, "Proposed", "Poll a table.", "Queue"),
    )
    write_adr(4, body=HOSTILE_BODY, title=HOSTILE_TITLE)
    return agdr.site("site").path.resolve().as_uri()


@pytest.fixture
def page(browser, overview_url):
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(overview_url)
        yield page


def expect_titles(page, titles):
    expect(page.locator("#records li:visible a")).to_have_text(titles)


def test_search_finds_words_of_the_body_as_one_types(page):
    page.keyboard.press("/")
    page.keyboard.type("redis pric")
    expect_titles(page, ["Cache in Redis"])
    page.fill("#query", "zebra")
    expect_titles(page, [])


def test_the_overview_is_filtered_by_status_and_tag(page):
    page.select_option("#status", "Superseded")
    expect_titles(page, ["Cache in memory"])
    page.select_option("#status", "")
    page.select_option("#tag", "jobs")
    expect_titles(page, ["Queue"])


@pytest.mark.parametrize("has_javascript", [True, False])
def test_a_supersession_a_link_and_a_backlink_can_be_followed(browser, overview_url, has_javascript):
    with browser.new_context(java_script_enabled=has_javascript) as context:
        page = context.new_page()
        page.goto(overview_url)
        for selector, title in [
            ("text=Cache in memory", "Cache in memory"),
            (".banner a", "Cache in Redis"),
            ("article a", "Queue"),
            (".backlinks a", "Cache in Redis"),
        ]:
            page.click(selector)
            expect(page.locator("h1")).to_have_text(title)


def test_hostile_titles_links_and_html_stay_inert(page):
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    page.fill("#query", "link")
    assert page.evaluate("window.hasRun") is None
    page.click("#records li:visible a")
    expect(page.locator("h1")).to_have_text(HOSTILE_TITLE)
    for label in ("Markdown link", "HTML link"):
        page.click(f"text={label}")
    assert page.evaluate("window.hasRun") is None
    assert page.locator("article :is(script, iframe, svg, [onerror], [href^=javascript])").count() == 0
    assert all(url.startswith("file:") for url in urls)


def test_a_page_fits_the_width_of_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.click("text=Cache in Redis")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
