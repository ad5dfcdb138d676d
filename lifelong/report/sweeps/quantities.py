"""What a sweep can follow. All but `loss` are the last value of a variable of a job's file."""

from typing import NamedTuple

from lifelong.evaluation.scores import METRICS


class Quantity(NamedTuple):
    """`words` may have a place for the study's metric. If `more_is_better` is None, it decides."""

    words: str
    meaning: str = ""
    more_is_better: bool | None = False


AT_THE_END = "Each task's test rows are scored once all tasks are learned."

QUANTITIES = {
    "scenario": {
        "meta_regret": Quantity("final meta-regret"),
        "loss": Quantity("mean loss", "The loss, averaged over the tasks."),
        "regret": Quantity("final regret per task"),
        "realised_regret": Quantity("final realised regret"),
        "switching_regret": Quantity("final switching regret"),
    },
    "study": {
        "score": Quantity(
            "{metric} when learned",
            "Each task's test rows are scored just after it is learned.",
            None,
        ),
        "final_score": Quantity("final {metric}", AT_THE_END, None),
        **{
            f"final_{name}": Quantity(f"final {metric.label}", AT_THE_END, metric.higher_is_better)
            for name, metric in METRICS.items()
        },
        "backward_transfer": Quantity(
            "backward transfer",
            "How much better a task's score is at the end than just after it was learned.",
            True,
        ),
        "numbers_sent": Quantity("traffic", "How many numbers the agents sent to each other."),
        "cpu_seconds": Quantity("CPU time", "In seconds. It differs from run to run."),
    },
}
"""For each kind of subject, the first is the default. A scenario of methods takes `loss`."""
