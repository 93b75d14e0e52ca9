"""Time exercises and live figures on the built site, by the page's own clock."""

import math
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from typing import Any

from publish import project

SITE = project.ROOT / "_build" / "html"
DRAG_STEPS = 120
RUN = """async box => {
    const start = performance.now();
    box.querySelector("button.primary").click();
    while (!box.querySelector(".verdict > *")) await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""
# An answer's wait runs from the oldest pointer move that it covers until it is in the page.
WATCH = """({ view }) => {
    window.seen = { frames: [], answers: [] };
    let oldest = null, covered, last = performance.now();
    const { set, ask, show } = view;
    view.set = (...change) => ((oldest ??= performance.now()), set.apply(view, change));
    view.ask = (state) => (([covered, oldest] = [oldest, null]), ask(state));
    view.show = (marks) => (show.call(view, marks), seen.answers.push(performance.now() - covered));
    const frame = () => {
        seen.frames.push(performance.now() - last);
        last = performance.now();
        requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


def exercise_waits(page: Any, copies: int = 1, ending: str = "") -> str:
    """Each solution in turn, in a page whose Python has not started."""
    waits = []
    for box in page.locator("section.your-turn").all():
        box.scroll_into_view_if_needed()
        solution = box.locator(".solution pre").text_content()
        box.locator(".cm-content").fill(solution * copies + ending)
        waits += [box.evaluate(RUN), box.evaluate(RUN)]
    return f"{waits[0] / 1000:.1f} | {max(waits[1:]):.0f}" if waits else " | "


def figure_waits(page: Any) -> str:
    """Drag a point, or the pen, around an ellipse. In a gallery, pick each picture."""
    figure = page.locator("figure.live").first
    if not figure.count():
        return " | "
    figure.locator("button.primary").dispatch_event("click")
    figure.locator(".started").wait_for(state="attached")
    picture = figure.locator(".live-stage > svg")
    picture.evaluate("svg => svg.scrollIntoView({block: 'center'})")
    page.wait_for_timeout(1000)
    box = picture.bounding_box()
    handles = figure.locator(".live-handle")
    choices = figure.locator(".live-gallery input").all()
    if not choices:
        (handles.first if handles.count() else picture).hover()
        page.mouse.down()
    figure.evaluate(WATCH)
    for choice in choices:
        choice.click()
    for step in range(0 if choices else DRAG_STEPS):
        angle = 2 * math.pi * step / DRAG_STEPS
        across, down = 0.5 + 0.22 * math.cos(angle), 0.48 + 0.28 * math.sin(angle)
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
    seen = page.evaluate("seen")
    page.mouse.up()
    answers = sorted(seen["answers"])
    rate = 1000 * len(seen["frames"]) / sum(seen["frames"])
    return f"{rate:.0f} | {median(answers):.0f} ({answers[int(0.95 * len(answers))]:.0f})"


@contextmanager
def browsing(site: Path) -> Iterator[Any]:
    """A page in Chromium, whose addresses start from the top of `site`."""
    from playwright.sync_api import sync_playwright

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=str(site)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page(base_url=f"http://127.0.0.1:{server.server_port}/")
    server.shutdown()


def in_the_page() -> None:
    print("| Lecture | First result, s | Later, ms | Drag, frames a second | Answer (95%), ms |")
    print("|---|---|---|---|---|")
    with browsing(SITE) as page:
        for lecture in sorted(SITE.glob("lectures/*.html")):
            page.goto(f"lectures/{lecture.name}")
            print(f"| {lecture.name[:2]} | {exercise_waits(page)} | {figure_waits(page)} |")
