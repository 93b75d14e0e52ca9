import pytest
from playwright.sync_api import expect

from publish import project

DECKS = [
    p.split("/")[1] for part in project.parts().values() for p in part if p.startswith("lectures/")
]
MEASURE = """async () => {
    const slide = Reveal.getCurrentSlide(), body = slide.querySelector(".body");
    await Promise.all([...slide.querySelectorAll("img")].map(image => image.decode()));
    await document.fonts.ready;
    const parts = slide.querySelectorAll(".sheet *:not(math *, svg *)");
    const boxes = [...parts].map(e => e.getBoundingClientRect());
    return {
        title: slide.querySelector("h1, h2").textContent,
        kind: slide.classList[0],
        size: parseFloat(getComputedStyle(body).fontSize),
        spills: boxes.some(b => b.left < -1 || b.top < -1 || b.right > 1281 || b.bottom > 721),
        words: slide.querySelector("pre, table") ? 0 : body.innerText.split(/\\s+/).length,
        opening: body.innerText.trim()[0] ?? "",
        notes: slide.querySelector(".notes").textContent.trim().length,
        last: Reveal.isLastSlide() && !Reveal.availableFragments().next,
    };
}"""


@pytest.mark.parametrize("name", DECKS)
def test_stepping_through_a_deck(name, visit, address):
    page = visit(f"{address}slides/{name}.html")
    page.wait_for_function("Reveal.isReady()")
    seen = []
    while not (seen and seen[-1]["last"]):
        assert len(seen) < 150, "The arrow key does not advance."
        seen.append(page.evaluate(MEASURE))
        for slider in page.locator("section.present .explorer").get_by_role("slider").all():
            image = page.locator("section.present .explorer img")
            slider.press("Home")
            expect(page.locator("section.present .explorer")).to_have_attribute("data-loaded", "")
            before = image.get_attribute("src")
            slider.press("End")
            expect(image).not_to_have_attribute("src", before)
            slider.blur()
        page.keyboard.press("ArrowRight")
    too_full = [s["title"] for s in seen if s["spills"] or s["size"] < 20 or s["words"] > 150]
    assert not too_full
    assert not [s["title"] for s in seen if s["opening"] in set(",.;:")], "A label cut a sentence."
    kinds = [slide["kind"] for slide in seen]
    assert all(b == "answer-slide" for a, b in zip(kinds, kinds[1:]) if a == "question-slide")
    assert kinds.count("question-slide") >= 3
    assert kinds.count("figure-slide") >= 3
    assert sum(slide["notes"] > 0 for slide in seen) > len(seen) / 2
