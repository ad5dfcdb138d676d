"""The `lifelong predict` command. Slow libraries are imported only when it runs."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lifelong.commands.reading_flags import add_reading_flags, naming_flags, reading_settings
from lifelong.errors import LifelongError
from lifelong.tables.file import COMPRESSED, PARQUET, WORKBOOKS, TableFile
from lifelong.tables.spelling import as_names

if TYPE_CHECKING:
    from lifelong.model.table_model import EncodedRows, TableModel


def add_to(commands: Any) -> None:
    """Add the command to argparse's subparsers."""
    parser = commands.add_parser("predict", help="predict a table's rows with a saved model")
    parser.add_argument("model", type=Path, help="a model file, such as results/models/<study>.nc")
    parser.add_argument("table", type=Path, help="a CSV, TSV, Excel or Parquet file")
    parser.add_argument("--to", type=Path, required=True, help="the CSV file to write")
    parser.add_argument(
        "--level", type=float, default=0.9, help="the share of targets between low and high (0.9)"
    )
    parser.add_argument(
        "--allow",
        action="append",
        default=[],
        metavar="CODE",
        help="a Python file or a package that the model may import; can be repeated",
    )
    add_reading_flags(parser)
    parser.set_defaults(act=predict)


def predict(options: argparse.Namespace) -> None:
    from lifelong.model.file import load_model
    from lifelong.tables.reading import read_sheet
    from lifelong.tables.writing import write_rows

    _check(options)
    model, notes = load_model(options.model, options.allow)
    with naming_flags():
        file = TableFile(path=options.table, **reading_settings(options))
        sheet = read_sheet(file, expected=as_names(model.columns.task))
        rows = model.encode(sheet)
    results = _results(model, rows, options.level)
    write_rows(options.to, sheet, results)
    for note in [*notes, *sheet.notes]:
        print(f"Note: {note}", file=sys.stderr)
    print(f"Wrote {len(sheet):,} rows to {options.to}.")


def _check(options: argparse.Namespace) -> None:
    if not 0 < options.level < 1:
        raise LifelongError(f"--level must be between 0 and 1, such as 0.9; found {options.level}.")
    for given in (options.table, options.model):
        if not given.is_file():
            raise LifelongError(f"There is no file {given}.")
        if options.to.exists() and options.to.samefile(given):
            raise LifelongError(f"--to would overwrite the input {given}. Name another file.")
    if options.to.is_dir() or options.to.suffix.lower() in (*WORKBOOKS, *PARQUET, *COMPRESSED):
        raise LifelongError(f"--to is {options.to}, but predict writes CSV. Name a .csv file.")


def _results(model: "TableModel", rows: "EncodedRows", level: float) -> dict[str, Any]:
    if model.fitted.data.family.has_many_classes:
        probabilities = model.predict(rows)
        return {"prediction": model.labels(probabilities), "probability": probabilities.max(axis=1)}
    values, known = model.predict(rows), {"known_task": rows.known_task}
    if classes := model.columns.classes:
        results = {"prediction": model.labels(values), "probability": values}
        return results | known | {"probability_of": classes[1]}
    low, high = model.interval(rows, level).T
    return {"prediction": values, "low": low, "high": high} | known
