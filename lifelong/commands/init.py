"""The `init` command, which writes the default config or proposes one for a table."""

import argparse
import os
import shlex
from pathlib import Path
from typing import Any

from lifelong.atomic import write_text
from lifelong.commands.reading_flags import add_reading_flags, naming_flags, reading_settings
from lifelong.config.reading import PACKAGED_CONFIG
from lifelong.errors import LifelongError
from lifelong.likelihoods import EVERY_LIKELIHOOD
from lifelong.tables.file import FORECAST_ROLES, ROLES, TableFile

FOR_GROUPS = (*ROLES, "likelihood", "bad_rows", "no_time")
FOR_FORECASTS = (*FORECAST_ROLES, "columns")


def add_to(commands: Any) -> None:
    """Add the command to the subparsers of `lifelong`."""
    init = commands.add_parser("init", help="write a commented config, or propose one for a table")
    init.add_argument("table", nargs="?", type=Path, help="a CSV, TSV, Excel or Parquet file")
    init.add_argument("--to", type=Path, default="config.yaml", help="default: config.yaml")
    init.add_argument(
        "--task-column",
        action="append",
        help="the column that names each row's task; repeat the flag if several do so together",
    )
    init.add_argument("--target", help="the column to predict, or the observations")
    time = init.add_mutually_exclusive_group()
    time.add_argument(
        "--time-column",
        action="append",
        help="the dates or numbers that order the rows; repeat the flag for a year and a month",
    )
    time.add_argument(
        "--no-time", action="store_true", help="split the rows at random, whatever dates they have"
    )
    init.add_argument("--text-column", help="a column of sentences to learn from")
    init.add_argument("--agent-column", help="the column that says which agent owns each task")
    init.add_argument("--exposure-column", help="for counts, what their mean is proportional to")
    init.add_argument(
        "--likelihood",
        choices=list(EVERY_LIKELIHOOD),
        help="for plain numbers, two classes, counts, positive and skewed amounts, or many classes",
    )
    init.add_argument(
        "--bad-rows",
        choices=["fill", "drop"],
        help="fill missing features and leave out rows with no task, target or time; or leave out "
        "every row with a missing cell",
    )
    init.add_argument(
        "--forecasts", action="store_true", help="the table holds experts' forecasts to combine"
    )
    forecasts = init.add_argument_group("with --forecasts")
    several = {"action": "extend", "nargs": "+", "metavar": "COLUMN"}
    forecasts.add_argument(
        "--series-column", action="append", help="names each row's series; repeat it for several"
    )
    forecasts.add_argument("--cutoff-column", help="when each forecast was made")
    forecasts.add_argument("--horizon-column", help="how many steps ahead each forecast was made")
    forecasts.add_argument("--columns", help="the experts; default: all that forecast", **several)
    forecasts.add_argument("--ignore-columns", help="columns that have no role", **several)
    add_reading_flags(init)
    init.set_defaults(act=_init)


def _init(options: argparse.Namespace) -> None:
    if options.to.exists():
        raise LifelongError(f"{options.to} exists. Move it, or name another file with --to.")
    if options.table:
        with naming_flags():
            text = _propose(options)
    elif options.forecasts or options.target or options.task_column:
        raise LifelongError("Name the table too, as in `lifelong init my_table.csv`.")
    else:
        text = PACKAGED_CONFIG.read_text(encoding="utf-8")
    write_text(options.to, text)
    if options.table:
        print(text)
    name = "" if options.to == Path("config.yaml") else f" {shlex.quote(str(options.to))}"
    if "# keep_wild_targets:" in text:
        print("Some targets lie far from all others. Set `keep_wild_targets` where it says so.")
    print(f"Wrote {options.to}. Check it, and start it with `lifelong run{name}`.")


def _propose(options: argparse.Namespace) -> str:
    # pandas is slow to import
    from lifelong.propose.forecasts import propose_forecasts
    from lifelong.propose.study import propose_study

    if not options.table.is_file():
        raise LifelongError(f"There is no file {options.table}.")
    reading = reading_settings(options)
    file = TableFile(path=options.table, **reading)
    source = {"path": os.path.relpath(file.path.resolve(), options.to.parent.resolve()), **reading}
    given = {key: value for key in FOR_GROUPS + FOR_FORECASTS if (value := getattr(options, key))}
    taken = FOR_FORECASTS if options.forecasts else FOR_GROUPS
    for key in given.keys() - taken:
        word = "with" if options.forecasts else "without"
        raise LifelongError(f"--{key.replace('_', '-')} has no use {word} --forecasts.")
    propose = propose_forecasts if options.forecasts else propose_study
    return propose(file, source, **{key: given.get(key) for key in taken})
