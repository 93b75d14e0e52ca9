"""Slow networks, the Back button, the dark theme, and phones held both ways."""

import io
import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.publish.site.reader import LECTURES, VOTING, center, editor

DARK_PAPER = "rgb(21, 24, 30)"


def test_a_picture_and_its_caption_change_together(visit, address):
    page = visit(f"{address}{VOTING}.html", strict=False)
    explorer = page.locator(".explorer").first
    image, caption = explorer.locator("img"), explorer.locator("figcaption")
    before, held = (image.get_attribute("src"), caption.inner_text()), []
    page.route("**/_figures/*", lambda route: held.append(route))
    explorer.get_by_role("slider").press("End")
    expect(explorer.get_by_role("status")).to_have_text("Loading…")
    assert (image.get_attribute("src"), caption.inner_text()) == before
    for route in held[:]:
        route.abort()
    expect(explorer.get_by_role("status")).to_contain_text("did not download")
    page.unroute("**/_figures/*")
    explorer.get_by_role("slider").press("ArrowLeft")
    expect(caption).not_to_have_text(before[1])
    assert image.get_attribute("src") != before[0]
    expect(explorer.get_by_role("status")).to_be_empty()


def test_back_keeps_the_theme_and_finds_the_menu_closed(browser, address):
    caching = browser.browser_type.launch(
        executable_path=shutil.which("chromium"),
        ignore_default_args=["--disable-back-forward-cache"],
    )
    page = caching.new_page(viewport={"width": 390, "height": 844})
    page.goto(f"{address}index.html")
    page.evaluate("window.isTheSamePage = true")
    page.get_by_role("button", name="Contents").click()
    page.get_by_role("searchbox").fill("leak")
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?q=leak")
    page.get_by_role("button", name="light and dark").click()
    page.go_back(wait_until="commit")
    # Playwright loses track of a page that comes out of the cache.
    state = "[window.isTheSamePage, getComputedStyle(document.body).backgroundColor, "
    state += "document.querySelector('#contents').matches(':popover-open')]"
    page.wait_for_timeout(1000)
    asked = {"expression": state, "returnByValue": True}
    answer = page.context.new_cdp_session(page).send("Runtime.evaluate", asked)
    caching.close()
    assert answer["result"]["value"] == [True, DARK_PAPER, False]


def test_figures_belong_to_the_dark_theme(visit, address):
    page = visit(f"{address}{VOTING}.html", color_scheme="dark")
    image = page.locator(".cell_output figure > img").first
    image.scroll_into_view_if_needed()
    image.evaluate("image => image.decode()")
    pixels = np.array(Image.open(io.BytesIO(image.screenshot())).convert("RGB"))
    assert np.median(pixels, axis=(0, 1)) == pytest.approx([21, 24, 30], abs=4)
    assert pixels.max() > 200, "Its ink must be light."


def test_no_style_needs_light_dark(site):
    for sheet in site.glob("_static/*.css"):
        assert "light-dark(#" not in sheet.read_text(encoding="utf-8")


def test_a_wrapped_line_of_code_is_marked_at_its_own_indentation(visit, address):
    page = visit(f"{address}{VOTING}.html", 360, 800)
    wrapped = page.evaluate("""[...document.querySelectorAll(".cell_input .line")]
        .filter(line => line.offsetHeight > 30 && /^ +\\S/.test(line.textContent))
        .map(line => {
            const arrow = getComputedStyle(line, "::before"), spaces = new Range();
            spaces.setStart(line.firstChild, 0);
            spaces.setEnd(line.firstChild, line.textContent.search(/\\S/));
            return [arrow.left, arrow.height, spaces.getBoundingClientRect().width];
        })""")
    assert wrapped
    for left, height, indentation in wrapped:
        assert float(left[:-2]) == pytest.approx(indentation, abs=2)
        assert float(height[:-2]) > 10


@pytest.mark.parametrize("status", [404, 200, None])
def test_a_failed_download_saves_nothing_and_says_so(status, visit, address):
    page, saved = visit(f"{address}{VOTING}.html", strict=False), []
    page.on("download", lambda download: saved.append(download))
    page.route(
        "**/*.ipynb", lambda r: r.fulfill(status=status, body="<p>") if status else r.abort()
    )
    page.get_by_role("link", name="Download notebook").click()
    expect(page.locator(".actions")).to_contain_text("did not download")
    assert not saved


@pytest.mark.parametrize("width", [390, 1280])
def test_the_contents_show_the_current_page(width, visit, address):
    page = visit(f"{address}teaching/guide.html", width, 600)
    if width < 1000:
        page.get_by_role("button", name="Contents").click()
    expect(page.locator("#contents a.current")).to_be_in_viewport(ratio=1)


def test_a_phone_on_its_side_shows_a_whole_explorer(visit, address):
    for name in LECTURES:
        page = visit(f"{address}{name}.html", 740, 360)
        heights = page.locator(".explorer").evaluate_all("all => all.map(e => e.offsetHeight)")
        assert all(height <= 360 for height in heights), name


def test_a_phone_shows_an_exercises_buttons_in_one_row_and_an_editors_last_line(visit, address):
    page = visit(f"{address}lectures/09_cost.html", 390, 844)
    buttons = editor(page, "recall").locator(".buttons > button:visible").all()
    assert len({round(center(button)[1]) for button in buttons}) == 1 < len(buttons)
    code = editor(page, "distance").locator(".cm-scroller")
    assert code.evaluate("code => code.scrollHeight - code.clientHeight") == 0


def test_a_labs_page_says_where_it_runs_and_folds_its_set_up(visit, address):
    page = visit(f"{address}labs/01_distances.html", 390, 844)
    expect(page.locator(".actions")).to_contain_text("runs in a notebook")
    expect(page.locator(".cell_input").first).to_be_hidden()
    expect(page.locator(".cell_input", has_text="def distance(")).to_be_visible()
    expect(page.locator("h2 .allowance").first).to_have_text("(15 minutes, 3 points)")
