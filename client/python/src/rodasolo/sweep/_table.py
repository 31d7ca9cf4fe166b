"""A study's results, and their files."""

from __future__ import annotations

import csv
import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rodasolo._extras import require
from rodasolo._spreadsheet import escape_cell
from rodasolo.sweep._axes import Cell
from rodasolo.sweep._design import Design
from rodasolo.sweep._metrics import METRICS, Row
from rodasolo.sweep._runner import Outcome

# A new column goes last, since a spreadsheet's formulas name the others by their place.
_AFTER_ERROR = ("out_of_bounds", "out_of_bounds_time", "inaccurate_steps")


@dataclass
class Table:
    """A row for each rover of each case, in order. `pandas.DataFrame(table.columns)` takes it.

    Attributes:
        columns: By name. None is an empty cell.
        files: The table and the plots that were written.
    """

    columns: dict[str, list[Cell]]
    files: list[Path] = field(default_factory=list)

    def rows(self) -> list[Row]:
        """Returns the table as a list of rows."""
        rows = zip(*self.columns.values(), strict=True)
        return [dict(zip(self.columns, row, strict=True)) for row in rows]

    def csv(self) -> bytes:
        """Returns CSV at full precision. Text that a spreadsheet would evaluate is escaped."""
        text = io.StringIO()
        writer = csv.writer(text)
        for row in (self.columns, *zip(*self.columns.values(), strict=True)):
            writer.writerow(escape_cell(cell) if isinstance(cell, str) else cell for cell in row)
        # Without a byte order mark, Excel misreads non-ASCII text.
        return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")

    def parquet(self) -> bytes:
        """Returns Parquet, with text unescaped."""
        arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
        types = {name: each.kind for name, each in METRICS.items()} | {"rover": str, "error": str}
        kinds = {int: arrow.int64(), float: arrow.float64(), str: arrow.string()}
        arrays = {}
        for name, cells in self.columns.items():
            is_uint64 = any(isinstance(cell, int) and cell >= 2**63 for cell in cells)
            kind = kinds[types[name]] if name in types else arrow.uint64() if is_uint64 else None
            arrays[name] = arrow.array(cells, kind)
        file = io.BytesIO()
        parquet.write_table(arrow.table(arrays), file)
        return file.getvalue()


def tabulate(study: Design, outcomes: Mapping[int, Outcome]) -> Table:
    """Builds the table. A case that did not succeed has one row, with no metrics."""
    first = [name for name in METRICS if name not in _AFTER_ERROR]
    names = [*study.values(0), "rover", "status", *first, "error", *_AFTER_ERROR]
    columns: dict[str, list[Cell]] = {name: [] for name in names}
    for case in range(len(study)):
        outcome = outcomes[case]
        shared = study.values(case) | {"status": outcome.status, "error": outcome.error or None}
        for rover in outcome.rovers or [{}]:
            row = {**rover, **shared}
            for name, cells in columns.items():
                cells.append(row.get(name))
    return Table(columns)
