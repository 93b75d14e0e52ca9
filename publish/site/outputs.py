"""Turn a cell's outputs into HTML. Pages and slides both use this."""

import base64
import io
import json
import zlib
from html import escape
from pathlib import Path

from bs4 import BeautifulSoup
from nbformat import NotebookNode
from PIL import Image

from knnlab.interactive.frames import FRAMES_TYPE, LIVE_TYPE, Frames, Slider
from publish import project
from publish.notebooks import conventions
from publish.notebooks.conventions import NotebookError
from publish.notebooks.execution import FIGURE_DPI
from publish.site.markup import line_html

FOLDER = "_figures"
PIXELS_PER_INCH = 107  # On a wide screen. A 6-inch figure is then 642 pixels across.
THUMBNAIL = (360, 240)


def has_picture(cell: NotebookNode) -> bool:
    return any({"image/png", FRAMES_TYPE} & set(o.get("data", ())) for o in cell.get("outputs", []))


def has_explorer(cell: NotebookNode) -> bool:
    return any(FRAMES_TYPE in output.get("data", ()) for output in cell.get("outputs", []))


def has_live_figure(cell: NotebookNode) -> bool:
    return any(LIVE_TYPE in output.get("data", ()) for output in cell.get("outputs", []))


class Renderer:
    """Renders outputs, and gathers their pictures, named by content."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def write(self, site: Path) -> None:
        (site / FOLDER).mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            (site / FOLDER / name).write_bytes(content)

    def html(self, cell: NotebookNode, root: str = "../") -> str:
        """`root` leads from the page that will hold this HTML to the top of the site."""
        if (has_picture(cell) or has_live_figure(cell)) and not cell.metadata.get("alt"):
            raise NotebookError(f'This cell needs "alt" text in its metadata:\n{cell.source}')
        html = "".join(self._one(o, cell.metadata.get("alt", ""), root) for o in cell.outputs)
        return _with_its_colors(html, cell)

    def thumbnail(self, cell: NotebookNode) -> str:
        """A small copy of a cell's picture, for a page at the top of the site."""
        data = [output.get("data", {}) for output in cell.outputs]
        picture = next(
            found["image/png"]
            if "image/png" in found
            else _first_picture(Frames.from_output(found))
            for found in data
            if {"image/png", FRAMES_TYPE} & set(found)
        )
        address = self._save(_to_webp(picture, THUMBNAIL), "")
        return _with_its_colors(f'<img src="{address}" alt="" loading="lazy">', cell)

    def _one(self, output: NotebookNode, alt: str, root: str) -> str:
        data = output.get("data", {})
        if FRAMES_TYPE in data:
            return self._explorer(Frames.from_output(data), alt, root)
        if LIVE_TYPE in data:
            return self._live_figure(data[LIVE_TYPE]["json"], alt, root)
        if "image/png" in data:
            picture = _to_webp(data["image/png"])
            return f"<figure>{self._image(picture, alt, root, FIGURE_DPI)}</figure>"
        if "text/html" in data:
            return f'<div class="scroll" tabindex="0">{_unstyled(data["text/html"])}</div>'
        lines = escape(output.get("text") or data.get("text/plain", "")).rstrip().split("\n")
        return f'<pre class="printed" tabindex="0">{"".join(map(line_html, lines))}</pre>'

    def _save(self, content: bytes, root: str, suffix: str = "webp") -> str:
        name = f"{project.digest([content])}.{suffix}"
        self.files[name] = content
        return f"{root}{FOLDER}/{name}"

    def _live_figure(self, text: str, alt: str, root: str) -> str:
        """The page holds the first marks. The program and its data wait for the reader's Start."""
        stored = json.loads(text)
        data = {
            "figure": stored["figure"],
            "functions": stored["program"]["functions"],
            "program": self._save(text.encode(), root, "json"),
            "megabytes": round(len(zlib.compress(text.encode())) / 1e6, 1),
            "alt": alt,
        }
        attribute = escape(json.dumps(data, separators=(",", ":")))
        without_scripts = f"<p>This live figure needs JavaScript. {escape(alt)}</p>"
        return f'<figure class="live" data-live="{attribute}">{without_scripts}</figure>'

    def _image(self, picture: bytes, alt: str, root: str, dpi: int) -> str:
        size = Image.open(io.BytesIO(picture)).size
        width, height = (round(side * PIXELS_PER_INCH / dpi) for side in size)
        return (
            f'<img src="{self._save(picture, root)}" alt="{escape(alt)}" '
            f'width="{width}" height="{height}" loading="lazy">'
        )

    def _explorer(self, frames: Frames, alt: str, root: str) -> str:
        addresses = [self._save(base64.b64decode(frame), root) for frame in frames.pictures]
        captions = frames.captions
        data = {
            "pictures": addresses,
            "captions": captions,
            "values": [control.values for control in frames.sliders],
        }
        sliders = "".join(map(_slider, frames.sliders))
        image = self._image(base64.b64decode(_first_picture(frames)), alt, root, frames.dpi)
        # The longest caption is laid out unseen, so that a change of caption moves nothing.
        return (
            f'<figure class="explorer" data-frames="{escape(json.dumps(data))}">{image}'
            f'<div class="sliders">{sliders}</div>'
            f'<figcaption data-longest="{escape(max(captions, key=len))}">'
            f'<span aria-live="polite">{escape(captions[frames.first])}</span>'
            "</figcaption></figure>"
        )


def _with_its_colors(html: str, cell: NotebookNode) -> str:
    """The dark theme swaps light and dark in every picture but these."""
    is_photo = "true-colors" in conventions.tags(cell)
    return html.replace("<img ", '<img class="true-colors" ') if is_photo else html


def _slider(control: Slider) -> str:
    label, values, start = escape(control.label), control.values, control.start
    return (
        f'<label><span>{label}</span><input type="range" min="0" max="{len(values) - 1}" '
        f'value="{start}" aria-label="{label}" autocomplete="off" disabled>'
        f'<b style="width:{max(map(len, values)) + 1}ch">{escape(values[start])}</b></label>'
    )


def _first_picture(frames: Frames) -> str:
    return frames.pictures[frames.first]


def _unstyled(html: str) -> str:
    """Leave the look of a pandas table to the theme."""
    table = BeautifulSoup(html, "html.parser")
    for tag in table.find_all():
        del tag["border"], tag["style"]
        if tag.name == "th" and not tag.get_text():  # A screen reader would announce it.
            tag.name = "td"
    for style in table.find_all("style"):
        style.decompose()
    return str(table)


def _to_webp(encoded: str, largest: tuple[int, int] | None = None) -> bytes:
    def convert() -> bytes:
        image = Image.open(io.BytesIO(base64.b64decode(encoded))).convert("RGB")
        image.thumbnail(largest or image.size)
        image.save(converted := io.BytesIO(), "webp", quality=80, method=3)
        return converted.getvalue()

    return project.remembered("pictures", [encoded, str(largest)], convert)
