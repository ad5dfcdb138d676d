"""Publish a study's model under the study's name, with the importance of its columns."""

import json
import shutil
from pathlib import Path

import pandas as pd

from lifelong import netcdf
from lifelong.atomic import atomic
from lifelong.model.importance import Importance
from lifelong.tables.writing import write_csv


def run(*, fit: Path, model: Path, importance: Path) -> None:
    with atomic(model) as partial:
        shutil.copyfile(fit, partial)
    with netcdf.open_file(fit) as file:
        write_csv(importance, pd.DataFrame(json.loads(file.importance), columns=Importance._fields))
