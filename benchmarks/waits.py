"""Time what people wait for: python -m benchmarks.waits [PART ...], such as builds."""

import gzip
import multiprocessing
import shutil
import sys
import time
from pathlib import Path
from statistics import median
from subprocess import DEVNULL, check_call

import psutil

from benchmarks.at_scale import embedding, exams, grading, large_class, tables
from benchmarks.in_the_page import in_the_page
from benchmarks.larger_pages import larger_pages
from publish import project
from publish.notebooks import conventions, in_process

SWAP = """async explorer => {
    const slider = explorer.querySelector("input"), waits = [];
    for (let value = 0; value <= slider.max; value++) {
        const start = performance.now();
        slider.value = value;
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        await new Promise(setTimeout);
        await explorer.querySelector("img").decode();
        await new Promise(requestAnimationFrame);
        waits.push(performance.now() - start);
    }
    return Math.max(...waits);
}"""


def build() -> float:
    start = time.perf_counter()
    check_call([sys.executable, "-m", "publish.build"], cwd=project.ROOT, stdout=DEVNULL)
    return time.perf_counter() - start


def builds() -> None:
    # The page's Python is part of the set-up, as the virtual environment is.
    for made in [*project.ROOT.glob("_build/*"), *project.CACHE.glob("*")]:
        if made != project.CACHE and not made.name.startswith("python-"):
            shutil.rmtree(made) if made.is_dir() else made.unlink()
    print(f"Cold build: {build():.0f} s. No change: {build():.0f} s.")
    # Losing its cached outputs costs a lecture what an edit to its code does.
    for folder in sorted((project.CACHE / "outputs" / "lectures").iterdir()):
        shutil.rmtree(folder)
        print(f"After an edit to the code of {folder.name}: {build():.0f} s", flush=True)


def live(path: Path) -> str:
    """Run a lecture's cells, and then move each of its widgets' sliders through its range."""
    start, steps = time.perf_counter(), []
    import matplotlib

    matplotlib.use("agg")
    widgets = in_process.run(conventions.read(path), draw=True).widgets
    seconds = time.perf_counter() - start
    for slider in (
        child for widget in widgets for child in widget.children if hasattr(child, "options")
    ):
        for index in set(range(len(slider.options))) - {slider.index}:
            start = time.perf_counter()
            slider.index = index
            steps.append(1000 * (time.perf_counter() - start))
    sliders = f"{median(steps):.0f} ({max(steps):.0f})" if steps else "no slider"
    return f"{seconds:.0f} | {peak_megabytes():.0f} | {sliders}"


def peak_megabytes() -> float:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )


def on_the_site(path: Path) -> str:
    from playwright.sync_api import sync_playwright

    loaded: set[str] = set()

    def kilobytes() -> float:
        files = (project.ROOT / "_build" / url.rpartition("/_build/")[2] for url in loaded)
        return sum(len(gzip.compress(file.read_bytes())) for file in files) / 1000

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("request", lambda request: loaded.add(request.url))
        page.goto((project.ROOT / "_build/html/lectures" / f"{path.stem}.html").as_uri())
        page.wait_for_load_state("networkidle")
        first, swaps = kilobytes(), []
        page.evaluate("for (const image of document.images) image.loading = 'eager'")
        for explorer in page.locator(".explorer").all():
            explorer.scroll_into_view_if_needed()
            page.wait_for_timeout(500)
            swaps.append(explorer.evaluate(SWAP))
        return f"{max(swaps, default=0):.0f} | {first:.0f} | {kilobytes():.0f}"


def lectures() -> None:
    print(
        "| Lecture | Run, s | Peak, MB | Live step (worst), ms | Site step, ms | First screen, kB | All, kB |"
    )
    print("|---|---|---|---|---|---|---|")
    for lecture in sorted(project.ROOT.glob("lectures/*.ipynb")):
        with multiprocessing.get_context("spawn").Pool(1) as fresh:
            print(
                f"| {lecture.stem[:2]} | {fresh.apply(live, [lecture])} | {on_the_site(lecture)} |"
            )


if __name__ == "__main__":
    on_the_page = (builds, lectures, in_the_page, larger_pages)
    for part in (*on_the_page, tables, embedding, exams, grading, large_class):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
