"""What a study found: whether sharing between tasks helps, and which method does it best."""

from pathlib import Path

from lifelong.report.models.section import model_section
from lifelong.report.result import Result
from lifelong.report.sections import Part, Section
from lifelong.report.studies import CONSENSUS, LEARNING, TRAFFIC
from lifelong.report.studies.advice import advice
from lifelong.report.studies.scores import StudyScores
from lifelong.report.studies.tables import final_table, tuning_table, when_learned_table

INTRODUCTION = (
    "Each method learns the tasks one after another from their training rows, and is scored on "
    "test rows that it never saw. Every method gets the same rows. Single-task learning (STL) "
    "learns each task alone, and is the yardstick for whether sharing helps."
)
SPLITS = {
    "rows": "A share of each task's rows trains, and the rest test.",
    "time": "Earlier rows train, and later ones test.",
    "tasks": "Whole tasks are held out for the test, but for a few rows of each (`shots`).",
}


def study_section(study: Result, coefficients: Path | None = None) -> Section:
    """What an analyst came for stands first, and what a reader of the paper wants after it."""
    scores, final = StudyScores(study), final_table(study)
    introduction = f"{INTRODUCTION} {SPLITS[study.attributes.get('split', 'rows')]}"
    ranking = Section(notes=study.notes, parts=[introduction, final], ranking=final)
    learning: list[Part] = [
        LEARNING,
        when_learned_table(study),
        TRAFFIC,
        CONSENSUS,
        tuning_table(scores),
    ]
    return advice(scores) + ranking + model_section(scores, coefficients) + Section(parts=learning)
