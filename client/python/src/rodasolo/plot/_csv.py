"""Reads the CSV files that the program writes. An error names the line and the column."""

import csv
import io
import math
import os
from collections.abc import Iterable
from dataclasses import dataclass

from rodasolo._errors import InvalidInputError
from rodasolo._files import read_text
from rodasolo._spreadsheet import unescape_cell


@dataclass(frozen=True)
class CsvRow:
    """The cells of one row, by column, without the spaces around them."""

    location: str  # "file:line".
    cells: dict[str, str]

    def number(self, column: str, *, finite: bool = True) -> float:
        """Returns a cell's value, which may be NaN or infinite only if `finite` is false."""
        text = self.cells[column]
        try:
            if math.isfinite(number := float(text)) or not finite:
                return number
        except ValueError:
            pass
        raise InvalidInputError(
            f'{self.location}: {column} is "{text}"; it must be a finite number'
        )


def read_csv(
    path: str | os.PathLike[str],
    required: Iterable[str],
    hint: str,
    *,
    drop_partial_row: bool = False,
) -> list[CsvRow]:
    """Returns at least one row. Blank rows are skipped.

    Args:
        path: The file.
        required: The columns that it must have.
        hint: Ends the error for a missing column.
        drop_partial_row: Ignores an incomplete last row, which a killed run may leave.
    """
    text = read_text(path)
    reader = csv.reader(io.StringIO(text, newline=""), skipinitialspace=True)
    try:
        lines = [(reader.line_num, row) for row in reader if any(map(str.strip, row))]
    except csv.Error as error:
        raise InvalidInputError(f"{path}:{reader.line_num}: {error}") from None
    header = [unescape_cell(name.strip()) for name in lines.pop(0)[1]] if lines else []
    for name in required:
        if name not in header:
            raise InvalidInputError(f"{path}: its first line has no column {name}; {hint}")

    if drop_partial_row and lines and len(lines[-1][1]) < len(header) and not text.endswith("\n"):
        lines.pop()
    if not lines:
        raise InvalidInputError(f"{path} has no rows to plot")
    rows = []
    for line, row in lines:
        if len(row) != len(header):
            raise InvalidInputError(f"{path}:{line}: {len(row)} cells, under {len(header)} columns")
        cells = {name: cell.strip() for name, cell in zip(header, row, strict=True) if name}
        rows.append(CsvRow(f"{path}:{line}", cells))
    return rows
