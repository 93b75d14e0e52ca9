"""Find the line that names the columns, and the cells under each name."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, takewhile

import numpy as np
import pandas as pd

from knnlab.tables.numbers import Cell, Rows, is_number
from knnlab.tables.stray_rows import is_phrase

ADVICE_FOR_NO_HEADER = "If the file has no row of names, pass them as names=[...]"


def first_full_line(rows: Rows) -> int:
    """The table starts at the first row that fills it. Only titles may come before."""
    counts = Counter(len(cells) - cells.count("") for cells in rows.values())
    usual = counts.most_common(1)[0][0]
    width = max(usual, *(count for count, seen in counts.items() if seen > 1 or len(rows) < 4), 1)
    fields = Counter(map(len, reversed(rows.values()))).most_common(1)[0][0]
    for line, cells in rows.items():
        filled = len(cells) - cells.count("")
        unnamed_index = cells[0] == ""  # pandas and R leave the first name empty.
        if filled + unnamed_index >= width and (filled > 1 or fields <= 2):
            return line
        too_full_for_a_title = filled > max(2, width / 2)
        if too_full_for_a_title or (filled > 1 and len(cells) == fields <= 4):
            break
    raise ValueError(
        f"Line {line} has {filled} entries for {width} columns, so it is unclear which line "
        "names them. Name every column, or pass header= with that line's number. "
        f"{ADVICE_FOR_NO_HEADER}."
    )


def refuse_example_as_header(rows: Rows, header: int) -> None:
    """Names are not numbers, and do not come up again in their own columns."""
    names = rows[header]
    below = [line for line, cells in rows.items() if line > header and cells != names]
    distinct = set(names) - {""}
    if numbers := [cell for cell in names if is_number(cell)]:
        sign = f"holds the number {numbers[0]}"
    else:
        repeats = (
            f"its {name!r} comes again on line {line}"
            for line in below
            if not distinct.isdisjoint(rows[line])
            for name, cell in zip(names, rows[line])
            if name == cell != ""
        )
        sign = next(repeats, "")
    if not sign:
        return
    advice = f"{ADVICE_FOR_NO_HEADER}. If these are the names, pass header={header}."
    if below and not any(map(is_number, rows[below[0]])):
        advice += f" If the line is a title, pass header={below[0]}."
    if len(next(iter(rows.values()))) == 1:
        advice += ' If the file has a single column, pass sep="".'
    raise ValueError(f"Line {header} should name the columns, but {sign}. {advice}")


def below_titles(rows: Rows, width: int) -> Rows:
    """In a file with no header, drop the lines on top that are too short to be examples."""
    start = next((line for line, cells in rows.items() if len(cells) >= width), 0)
    return {line: cells for line, cells in rows.items() if line >= start}


def named_columns(body: Rows, names: Sequence[Cell], source: str) -> dict[str, pd.Series]:
    """Return each column's cells by line number. `source` says where the names came from."""
    names = list(names)
    named = max(place for place, name in enumerate(names, start=1) if name != "")
    # Notes at the foot are reported later, together with any sums above them.
    notes = set(takewhile(lambda line: _is_note(body[line]), reversed(body)))
    for line, cells in body.items():
        if cells == names:
            raise ValueError(f"Line {line} repeats {source}. Delete it, or add {line} to skip=.")
        is_short = len(cells) < named and line not in notes
        if is_short or cells[len(names) :].count("") < len(cells) - len(names):
            raise ValueError(
                f"Line {line} has {len(cells)} fields, unlike {source}. Mend it, or, if it "
                f"is not an example, add {line} to skip=."
            )
    blanks = [""] * len(names)
    padded = chain.from_iterable((cells + blanks)[: len(names)] for cells in body.values())
    table = np.fromiter(padded, object).reshape(len(body), len(names))
    columns, lines = {}, pd.Index(body)
    for place, (name, column) in enumerate(zip(map(str, names), table.T), start=1):
        if name in columns:
            raise ValueError(f"Two columns are named {name!r}. Rename one.")
        if name or any(cell != "" for cell in column):
            columns[name or f"column {place}"] = pd.Series(column, lines, dtype=object, copy=False)
    return columns


def _is_note(cells: list[Cell]) -> bool:
    return len(cells) == 1 and is_phrase(cells[0])
