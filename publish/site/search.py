"""Index the built pages with Pagefind, with a record for each section."""

import json
import re
import subprocess
import sys
import tempfile
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from publish import project
from publish.site import glossary
from publish.site.glossary import Glossary

FOLDER = "_search"
# Code is left out, or "normalization" would find rng.normal. So are answers and buttons.
UNSEARCHED_TAGS = ("pre", "details", "figure")
UNSEARCHED_CLASSES = ("cell", "headerlink", "buttons", "why", "closing", "cards", "formula")
HEADINGS = ("h1", "h2", "h3")
TAG = re.compile(r"<[^>]*>")
BLOCKS = ("p", "li", "td", "th", "label")
IMPORTED = re.compile(r"^from [\w.]+ import (\([^)]*\)|.*)", re.MULTILINE)
BRITISH = {
    r"(neighb|col|behavi|fav)or": r"\1our",
    r"(?<=\w{3})iz(?=e|ing|ation)": "is",
    r"center(?=s?$)": "centre",
    r"^gray": "grey",
    r"(label|model)(?=ed|ing)": r"\1l",
}
UNUSED_FILES = ("*-ui.*", "*-highlight.js", "wasm.unknown.*")


def write(site: Path, pages: list[str], terms: Glossary) -> None:
    sections = [section for page in pages for section in _remembered_sections(site, page)]
    explained = defaultdict(list)
    for place in terms.places.values():
        explained[f"{place.page}.html#{place.section}"].append(place.term)
    with tempfile.TemporaryDirectory() as folder:
        # Its Python interface takes a tenth of a second for each record, so we give it files.
        for number, section in enumerate(sections):
            record = _record(section, explained[section["address"]])
            Path(folder, f"{number}.html").write_text(record, encoding="utf-8")
        options = ["--site", folder, "--output-path", str(site / FOLDER), "--silent"]
        subprocess.run([sys.executable, "-m", "pagefind", *options], check=True)
    for unused in [path for pattern in UNUSED_FILES for path in (site / FOLDER).glob(pattern)]:
        unused.unlink()
    words = set(re.findall(r"[a-z]+", " ".join(section["text"] for section in sections).lower()))
    lists = {
        "addresses": [section["address"] for section in sections],
        "spellings": _american_spellings(words),
        "terms": _terms_by_name(terms),
    }
    (site / FOLDER / "lists.json").write_text(json.dumps(lists), encoding="utf-8")


def _record(section: dict[str, str], terms: list[str]) -> str:
    is_definition = section["address"].startswith(glossary.PAGE)
    terms = [section["title"]] if is_definition else terms
    fields = [("meta", name, section[name]) for name in ("title", "page", "imports")]
    fields += [("meta", "terms", " ".join(terms)), ("sort", "order", "ba"[is_definition])]
    fields += [("filter", "term", term) for term in terms]
    head = "".join(
        f'<meta data-pagefind-{kind}="{name}[content]" content="{escape(value)}">'
        for kind, name, value in fields
    )
    return f'<html lang="en"><head>{head}</head><body>{escape(section["text"])}</body></html>'


def _remembered_sections(site: Path, page: str) -> list[dict[str, str]]:
    text = (site / f"{page}.html").read_text(encoding="utf-8")
    main = text[text.index("<main") : text.index("</main>")]
    inputs = [page, main, Path(__file__).read_text(encoding="utf-8")]
    return json.loads(
        project.remembered(
            "sections", inputs, lambda: json.dumps([*_sections(main, page)]).encode()
        )
    )


def _sections(html: str, page: str) -> Iterator[dict[str, str]]:
    # Most of a page's elements color its code, and parsing them takes seconds.
    plain = re.sub(r"(?s)<pre.*?</pre>", lambda code: f"<pre>{TAG.sub('', code[0])}</pre>", html)
    headings = [
        h for h in BeautifulSoup(plain, "html.parser")(HEADINGS) if h.find(class_="headerlink")
    ]
    page_title = _words(headings[0]).rstrip("¶") if headings else ""
    # From the bottom up, so that a section is taken out before the one that holds it is read.
    for heading in reversed(headings):
        assert heading.parent
        section = heading.parent.extract()
        imported = [names for code in section("pre") for names in IMPORTED.findall(code.get_text())]
        for part in [*section(UNSEARCHED_TAGS), *section(class_=UNSEARCHED_CLASSES)]:
            part.extract()
        title = _words(heading.extract())
        if (text := _words(section)) and title != "Further reading":
            names = {"title": title, "page": page_title, "imports": " ".join(imported)}
            yield {"address": f"{page}.html#{section['id']}", "text": text, **names}


def _words(element: Tag) -> str:
    for block in element(BLOCKS):
        block.append(" ")
    return " ".join(element.get_text().split())


def _american_spellings(words: set[str]) -> dict[str, str]:
    found = {}
    for word in sorted(words):
        for american, british in BRITISH.items():
            if (other := re.sub(american, british, word)) not in words:
                found[other] = word
    return found


def _terms_by_name(terms: Glossary) -> dict[str, str]:
    """Each name in bare letters and digits, as search.js writes a query."""
    found = {}
    for term, synonyms in terms.synonyms.items():
        for name in [*synonyms, term]:
            found[re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", name).lower())] = term
    return {f"{name}s": term for name, term in found.items()} | found
