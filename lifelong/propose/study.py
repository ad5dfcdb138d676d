"""A config for a study of a user's table, checked by reading the table with it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lifelong.features.sheets import fit_encoder
from lifelong.propose import classes
from lifelong.propose.answers import comments, entries
from lifelong.propose.survey import survey_groups
from lifelong.tables.cells.labels import read_categories
from lifelong.tables.columns import read_column
from lifelong.tables.file import GroupedFile, TableFile
from lifelong.tables.grouped.rows import GroupedRows, read_grouped
from lifelong.tables.grouped.wild import WildTargetsError
from lifelong.tables.identifiers import is_numbered_grouping
from lifelong.tables.kinds import kind_of
from lifelong.tables.reading import read_sheet
from lifelong.tables.spelling import as_names

METHODS = {
    "stl": "each task alone",
    "pooled": "one model for all tasks",
    "mixed": "a linear model for each task, drawn toward their mean",
    "trees": "boosted trees that know the task",
    "blend": "a weighted mean of mixed models and trees",
}

STUDY = """\
# {rows:,} rows in {tasks:,} tasks. Check `task_column`, `target` and `features` before you run.
{notes}
output: results
{seeds}

datasets:
  data:
    kind: table
{settings}

# Does sharing between tasks beat learning each alone (stl)?
transfer:
  data:
    dataset: data
    {split}
    methods: # hyperparameters are tuned on the training rows
{methods}
    model: best # fitted again on all rows, and saved for `lifelong predict`

# To ask too whether any feature is better left out, remove the # from these two lines:
# scenarios:
#   data: {{dataset: data, representations: drop_one}}
"""
SEVERAL_SEEDS = (
    "seeds: [0, 1, 2, 3, 4] # each seed is another split, and another order of the tasks"
)
ONE_SEED = "seeds: [0] # one is enough, since every seed would split the rows at the same times"
SPLIT_ROWS = "train_fraction: 0.5 # of each task's rows; the rest are the test"
SPLIT_TIME = "split: time # train on the past, and test on what follows"
ON_WILD_TARGETS = "\n{}    # keep_wild_targets: true # the run stops until you set this"


def propose_study(file: TableFile, source: Mapping[str, Any], **given: Any) -> str:
    """The text of the config. `source` has its settings for the file, and `given` the flags."""
    sheet = read_sheet(
        file, [n for key in ("task_column", "target") for n in as_names(given[key] or [])]
    )
    survey = survey_groups(sheet, **given)
    grouping, question = GroupedFile(**vars(file), **survey.settings), ""
    try:
        table = read_grouped(grouping, replace(sheet, notes=list(sheet.notes)))
    except WildTargetsError as error:
        question = ON_WILD_TARGETS.format(comments([str(error)], indent=4))
        table = read_grouped(replace(grouping, keep_wild_targets=True), sheet)
    if codes := _numbers_that_are_labels(table):
        survey.settings["categorical"] = codes
    labels = {name: read_categories(table.sheet, name) for name in codes}
    fit_encoder(table.sheet, table.features.assign(**labels), fill=True)
    # The reader lists the columns that are not features, but the survey has said why already.
    notes = [note for note in table.sheet.notes if "`features` does not list" not in note]
    parts = {
        "rows": len(table.targets),
        "notes": comments(survey.remarks + notes),
        "settings": entries({**source, **survey.settings}, indent=4) + question,
    }
    if grouping.likelihood == "multinomial":
        encoder = classes.REPRESENTATION if table.texts else ""
        return classes.STUDY.format(**parts, classes=len(table.classes), representation=encoder)
    return STUDY.format(
        **parts,
        tasks=len(table.task_names),
        seeds=SEVERAL_SEEDS if table.times is None else ONE_SEED,
        split=SPLIT_ROWS if table.times is None else SPLIT_TIME,
        methods="\n".join(f"      {name}: {{}} # {what}" for name, what in METHODS.items()),
    )


def _numbers_that_are_labels(table: GroupedRows) -> list[str]:
    """Those that the reader found to be labels, and recurring ones that are named as codes."""
    return [
        name
        for name, column in table.features.items()
        if is_numbered_grouping(column)
        or (kind_of(column) == "label" and kind_of(read_column(table.sheet, name)) == "number")
    ]
