"""Cut a CSV or TSV file into rows of cells."""

import csv
import io
import re
from collections import Counter
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import chardet

from knnlab.tables import limits
from knnlab.tables.numbers import Rows, is_number

OLD_ENCODINGS = ("cp1252", "cp1250", "cp1251", "mac-roman")
# Numbers and plain words say nothing about an encoding, and drown out the words that do.
ACCENTED_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]*")
SEPARATORS = (",", ";", "\t", "|")
SAMPLE_ROWS = 500


def text_rows(path: Path, sep: str | None, encoding: str | None) -> tuple[Rows, str]:
    """Return the rows, and what separates their cells."""
    content = io.StringIO(_decode(path, encoding), newline=None).read()
    if hint := re.match(r'"?sep=(.)"?\n', content):  # Excel reads such a first line too.
        sep, content = sep or hint[1], "\n" + content[hint.end() :]
    sep = _find_separator(content) if sep is None else sep
    if not isinstance(sep, str) or len(sep) > 1:
        raise ValueError(f'sep must be one character, or "" for a single column, not {sep!r}.')
    limits.refuse_cells(content.count(sep or "\n"))
    reader = _reader(content, sep, strict=True)
    rows: Rows = {}
    try:
        for row in reader:
            rows[reader.line_num] = list(map(str.strip, row))
    except csv.Error as error:
        line = max(rows, default=0) + 1
        raise ValueError(f"Line {line} has a stray or unclosed quotation mark ({error}).") from None
    return rows, sep


def _decode(path: Path, encoding: str | None) -> str:
    data = path.read_bytes()
    try:
        content = data.decode(encoding or _find_encoding(data, path.name))
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"Cannot read {path.name}: {error}. Check encoding=.") from None
    if "\0" in content:
        raise ValueError(
            f'{path.name} is not text. Save it as CSV, or pass encoding="utf-16-le" if it is UTF-16.'
        )
    return content.removeprefix("\ufeff")


def _find_encoding(data: bytes, name: str) -> str:
    accented = b"\n".join(line for line in data.splitlines() if not line.isascii())
    words = list(dict.fromkeys(ACCENTED_WORD.findall(accented)))
    sample = b" ".join(words)
    known = ["utf-8", "utf-8-sig", "utf-16", *OLD_ENCODINGS]
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=known, max_bytes=len(sample) + 1
    )
    best = (guesses[0]["encoding"] or "cp1252").lower()
    # The detector mixes up the old encodings, so we trust it only where Excel's usual one wins.
    leaders = [g for g in guesses if g["confidence"] >= 0.9 * guesses[0]["confidence"]]
    readings = {sample.decode(guess["encoding"] or "cp1252", "replace") for guess in leaders}
    if best.startswith("utf") or readings == {sample.decode("cp1252", "replace")}:
        return best
    shown = b" ".join(words[:3])[:40]
    options = [f'encoding="{old}" for {shown.decode(old, "replace")!r}' for old in OLD_ENCODINGS]
    raise ValueError(f"{name} is not UTF-8, so its letters are unclear. Pass {', '.join(options)}.")


def _reader(content: str, sep: str, strict: bool = False) -> Any:
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(content))
    return csv.reader(lines, delimiter=sep or "\0", skipinitialspace=True, strict=strict)


def _find_separator(content: str) -> str:
    """The separator is the one that cuts the most rows, and the longest run of them, alike."""
    start = content.lstrip("\n")[:100_000]
    samples = {
        sep: list(islice(filter(any, _reader(start, sep)), SAMPLE_ROWS))
        for sep in (*SEPARATORS, " ")
    }
    fits = {sep: _fit(samples[sep]) for sep in SEPARATORS}
    fits = {sep: fit for sep, fit in fits.items() if fit[0]}
    spaced = _fit(samples[" "])
    # Text is full of spaces, so they separate only where they set numbers apart.
    if _sets_numbers_apart(samples[" "]) and all(spaced > fit for fit in fits.values()):
        return " "
    if not fits and spaced[0] == len(samples[" "]) > 1:
        raise ValueError(
            'It is unclear whether spaces separate the columns. Pass sep=" " if they do, '
            'or sep="" for a single column.'
        )
    most_rows = max((rows for rows, _ in fits.values()), default=0)
    longest_run = max((run for _, run in fits.values()), default=0)
    rivals = [sep for sep, fit in fits.items() if fit == (most_rows, longest_run)]
    if fits and len(rivals) != 1:
        options = " or ".join(f"sep={sep!r}" for sep in rivals or fits)
        raise ValueError(f"It is unclear what separates the columns. Pass {options}.")
    return rivals[0] if rivals else ""


def _usual_width(rows: list[list[str]]) -> int:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths, key=widths.__getitem__, default=0)


def _fit(rows: list[list[str]]) -> tuple[int, int]:
    """Return how many rows have the usual width, and the longest run of them."""
    width = _usual_width(rows)
    runs = [len(list(run)) for length, run in groupby(map(len, rows)) if length == width]
    # A comma here and there is a single column's own.
    if runs and len(rows[0]) == 1 and sum(runs) <= len(rows) / 2:
        return 0, 0
    return sum(runs), max(runs, default=0)


def _sets_numbers_apart(rows: list[list[str]]) -> bool:
    width = _usual_width(rows)
    table = [row for row in rows if len(row) == width]
    if len(table) < 2 or any(cell.endswith(SEPARATORS) for cell in table[0]):
        return False
    numbered = [any(map(is_number, row)) for row in table]
    is_titled = len(rows[0]) != width
    return 2 * sum(numbered) >= len(table) and not (is_titled and numbered[0])
