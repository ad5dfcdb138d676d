"""A config for a study of a user's table, checked by reading the table with it."""

from collections.abc import Mapping
from typing import Any

from lifelong.features.sheets import fit_encoder
from lifelong.propose.answers import comments, entries
from lifelong.propose.survey import survey_groups
from lifelong.tables.file import GroupedFile, TableFile
from lifelong.tables.grouped.rows import read_grouped
from lifelong.tables.reading import read_sheet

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


def propose_study(file: TableFile, source: Mapping[str, Any], **given: str | None) -> str:
    """The text of the config. `source` has its settings for the file, and `given` the flags."""
    sheet = read_sheet(file, [name for key in ("task_column", "target") if (name := given[key])])
    survey = survey_groups(sheet, **given)
    table = read_grouped(GroupedFile(**vars(file), **survey.settings), sheet)
    fit_encoder(table.sheet, table.features, fill=True)
    # The reader lists the columns that are not features, but the survey has said why already.
    notes = [note for note in sheet.notes if "`features` does not list" not in note]
    return STUDY.format(
        rows=len(table.targets),
        tasks=len(table.task_names),
        notes=comments(survey.remarks + notes),
        settings=entries({**source, **survey.settings}, indent=4),
        seeds=SEVERAL_SEEDS if table.times is None else ONE_SEED,
        split=SPLIT_ROWS if table.times is None else SPLIT_TIME,
        methods="\n".join(f"      {name}: {{}} # {what}" for name, what in METHODS.items()),
    )
