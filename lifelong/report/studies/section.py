"""What a study found: whether sharing between tasks helps, and which method does it best."""

from lifelong.report.models import PREDICTED
from lifelong.report.models.section import ModelFiles, model_section
from lifelong.report.result import Result
from lifelong.report.sections import Part, Section
from lifelong.report.studies import CONSENSUS, LEARNING, TRAFFIC
from lifelong.report.studies.advice import advice
from lifelong.report.studies.scores import StudyScores
from lifelong.report.studies.tables import (
    CPU_SECONDS,
    cost_table,
    final_table,
    tuning_table,
    when_learned_table,
)

INTRODUCTION = (
    "Every method is scored on the same rows, which it never saw. Single-task learning (STL) "
    "learns each task alone, and is the yardstick for whether sharing helps."
)
SPLITS = {
    "rows": "A share of each task's rows trains, and the rest test.",
    "time": "Earlier rows train, and later ones test.",
    "tasks": "Whole tasks are held out for the test, but for a few rows of each (`shots`).",
}


def study_section(study: Result, files: ModelFiles | None = None) -> Section:
    """What an analyst came for stands first, and what a reader of the paper wants after it."""
    scores, final = StudyScores(study), final_table(study)
    introduction = f"{SPLITS[study.attributes.get('split', 'rows')]} {INTRODUCTION}"
    ranking = Section(notes=study.notes, parts=[introduction, PREDICTED, final], ranking=final)
    learning: list[Part] = [LEARNING]
    if (study["score"] != study["final_score"]).any() or scores.has_agents:
        # CPU seconds differ between runs, and the page must not.
        learning += [when_learned_table(study), cost_table(study).without(CPU_SECONDS.key)]
    learning += [TRAFFIC, CONSENSUS, tuning_table(scores)]
    return advice(scores) + ranking + model_section(scores, files) + Section(parts=learning)
