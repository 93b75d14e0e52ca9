"""Read cells as numbers, with either decimal mark."""

import re
from collections.abc import Iterable

import numpy as np

Cell = str | int | float  # A workbook stores some cells as numbers, which are never parsed.
Rows = dict[int, list[Cell]]  # By line number.

MARKS = (".", ",")
SPACERS = " '’\u00a0\u202f"  # These can only group thousands, whichever the decimal mark is.


def _pattern(mark: str, grouper: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]++|[1-9][0-9]{{0,2}}(?:[{grouper}{SPACERS}][0-9]{{3}})+)"
    digits = rf"(?:{whole}(?:[{mark}][0-9]*+)?|[{mark}][0-9]+)(?:e[-+]?[0-9]+)?"
    return re.compile(rf"[-+−]?(?:{digits}|inf)", re.IGNORECASE)


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
TO_PLAIN = {
    mark: str.maketrans({**dict.fromkeys(".," + SPACERS), mark: ".", "−": "-"}) for mark in MARKS
}


def as_numbers(cells: Iterable[Cell], mark: str) -> np.ndarray:
    """Return each cell's value if `mark` is the decimal mark, or NaN if it is no such number."""
    fits = PATTERNS[mark].fullmatch
    texts = [
        (cell if fits(cell) else "nan")
        if isinstance(cell, str)
        else str(np.float64(cell)).replace(".", mark)
        for cell in cells
    ]
    # One translation of them all is several times quicker than one of each.
    return np.array("\n".join(texts).translate(TO_PLAIN[mark]).split(), float)


def is_number(cell: Cell) -> bool:
    return not isinstance(cell, str) or any(form.fullmatch(cell) for form in PATTERNS.values())
