"""CSV files that a spreadsheet opens without running any of their text."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute

from lifelong.atomic import atomic
from lifelong.tables.sheet import Sheet

FORMULA = r"\s*[-+=@]|[\t\r]"
HARMLESS = r"\s*[-+][-\d.,' ]*([eE][-+]?\d+)?%?\s*"  # a signed number, or a dash for a gap
COMMA = pa.scalar(",", pa.large_string())
BLOCK_ROWS = 100_000  # are spelt at once


def write_rows(path: Path, sheet: Sheet, added: Mapping[str, Any]) -> None:
    """The sheet's rows as they were read, followed by the `added` columns."""
    renamed = {}
    for name in filter(added.__contains__, sheet.names):
        renamed[name] = name
        while renamed[name] in sheet.names:
            renamed[name] += " (input)"
        sheet.notes.append(f"The table's own column {name!r} is written as {renamed[name]!r}.")
    rows = sheet.cells.rename(columns=renamed).reset_index(drop=True)
    write_csv(path, pd.concat([rows, pd.DataFrame(added)], axis=1))


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    """Write the frame, without its index. An apostrophe keeps text from being a formula."""
    with atomic(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(_spelt(pd.Series(frame.columns))) + "\r\n")
        for start in range(0, len(frame), BLOCK_ROWS):
            cells = [_spelt(column) for _, column in frame[start : start + BLOCK_ROWS].items()]
            rows = pyarrow.compute.binary_join_element_wise(*map(pa.array, cells), COMMA)
            file.write("\r\n".join(rows.to_pylist()) + "\r\n")


def _spelt(column: pd.Series) -> pd.Series:
    """The cells as `to_csv` gives them. Arrow spells numbers several times as fast."""
    if column.dtype == float:
        text = pa.array(column).cast(pa.large_string()).to_pandas().set_axis(column.index)
        return text.mask(text.str.fullmatch(r"-?\d+"), text + ".0").fillna("")
    text = column.astype(str).fillna("")
    is_formula = text.str.match(f"(?:{FORMULA})") & ~text.str.fullmatch(HARMLESS)
    text = text.mask(is_formula, "'" + text)
    return text.mask(text.str.contains('[",\r\n]'), '"' + text.str.replace('"', '""') + '"')
