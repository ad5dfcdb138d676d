"""The page's account of each task, and of a study's saved model."""

from pathlib import Path

from lifelong.report.models.coefficients import Coefficients
from lifelong.report.models.tables import coefficient_table, linear_target, tasks_table
from lifelong.report.sections import Part, Section
from lifelong.report.studies.scores import StudyScores


def model_section(scores: StudyScores, path: Path | None) -> Section:
    """`path` is the file models/<study>.csv, if the study writes one."""
    coefficients = Coefficients(path) if path else None
    parts: list[Part] = [tasks_table(scores.study, coefficients)]
    if coefficients:
        parts.append(coefficient_table(scores, coefficients))
    if coefficients and coefficients.seasons():
        from lifelong.report.models.seasons import season_drawing  # Matplotlib is slow to import

        method = scores.label(scores.entry(coefficients.method))
        parts.append(season_drawing(coefficients, method, linear_target(scores)))
    if not scores.saved:
        return Section(parts=parts)
    model = f"models/{scores.study.name}.nc"
    usage = (
        f"{scores.label(scores.saved)} is fitted again on all rows and saved. To use it, run "
        f"`lifelong predict {model} new_rows.csv --to predictions.csv` in the results folder."
    )
    return Section(advice=[usage], parts=parts)
