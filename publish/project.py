"""Where the course's files are, and which pages are in the book."""

import hashlib
import re
import subprocess
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from uuid import uuid4

import yaml

ROOT = Path(__file__).parent.parent
CACHE = ROOT / "_build" / "cache"


class SettingsError(ValueError):
    """A fault in a YAML file, described for whoever edited it."""


def read_settings(path: Path) -> dict:
    text = path.read_text(encoding="utf-8")
    try:
        settings = yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        number = error.problem_mark.line if error.problem_mark else 0
        line = "".join(text.splitlines()[number : number + 1])
        key, _, value = line.partition(": ")
        advice = f'Put text with a colon in quotes:\n{key}: "{value}"'
        if ":" not in value:
            advice = f"Check its indentation, and put any text with punctuation in quotes:\n{line}"
        raise SettingsError(f"{path.name}, line {number + 1}, is not YAML. {advice}") from None
    if not isinstance(settings, dict):
        raise SettingsError(f"{path.name} must hold settings, each as `name: value`.")
    return settings


def contents(toc: Path = ROOT / "_toc.yml") -> dict:
    """The table of contents, in parts that all have pages. A flat list is one unnamed part."""
    settings = read_settings(toc)
    listed = settings.pop("parts", None) or [{"chapters": settings.pop("chapters", None)}]
    if not all(isinstance(part, dict) and "file" not in part for part in listed):
        raise SettingsError(f"In {toc.name}, list files under `chapters:`, and not under `parts:`.")
    if not (with_pages := [part for part in listed if part.get("chapters")]):
        raise SettingsError(f"{toc.name} lists no pages. Keep at least one `- file:` line.")
    return settings | {"parts": with_pages}


def parts(toc: Path = ROOT / "_toc.yml") -> dict[str, list[str]]:
    """Return each part's caption with its pages, named like "lectures/03_voting"."""
    found: dict[str, list[str]] = {}
    for part in contents(toc)["parts"]:
        found.setdefault(part.get("caption") or "", []).extend(_pages(part["chapters"]))
    return found


def _pages(entries: list[dict]) -> Iterator[str]:
    for entry in entries:
        if "file" in entry:
            yield re.sub(r"\.(md|ipynb)$", "", entry["file"])
        yield from _pages(entry.get("sections", []))


def digest(pieces: Iterable[str | bytes]) -> str:
    total = hashlib.sha256()
    for piece in pieces:
        total.update(piece.encode() if isinstance(piece, str) else piece)
        total.update(b"\0")
    return total.hexdigest()[:16]


def remembered(kind: str, inputs: Iterable[str | bytes], make: Callable[[], bytes]) -> bytes:
    """Return `make()`, which is called only if no build has done so with the same `inputs`."""
    stored = CACHE / kind / digest(inputs)
    if not stored.exists():
        content = make()
        stored.parent.mkdir(parents=True, exist_ok=True)
        draft = stored.with_suffix(f".{uuid4().hex}")  # An interrupted build leaves no half file.
        draft.write_bytes(content)
        draft.replace(stored)
    return stored.read_bytes()


def helper_files() -> list[Path]:
    """The files that go into the wheel."""
    found = [*(ROOT / "code" / "knnlab").rglob("*"), *(ROOT / "data").rglob("*")]
    return sorted(path for path in found if path.is_file() and "__pycache__" not in path.parts)


def git(*arguments: str, folder: Path | None = None) -> str:
    """Return what git prints, which is nothing outside a repository."""
    try:
        done = subprocess.run(["git", *arguments], cwd=folder or ROOT, capture_output=True)
    except FileNotFoundError:  # A download of the sources needs no git.
        return ""
    return done.stdout.decode("utf-8", "replace").strip()
