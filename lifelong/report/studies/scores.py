"""A study's scores by task, so that methods can be compared on the same tasks."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lifelong.arrays import Floats
from lifelong.evaluation.scores import METRICS
from lifelong.likelihoods import named
from lifelong.report.intervals import Estimate, estimate
from lifelong.report.ranking import Ranking
from lifelong.report.result import Result
from lifelong.report.tables import Named
from lifelong.report.words import target_of

ALONE = "(alone)"
"""The name of the study's own `stl` where the config does not list it. No entry can have it."""

NAIVE = {"(last_value)": "Last value", "(last_season)": "Value a season before"}


class StudyScores:
    """`final` has each entry's final score on each task, averaged over the seeds that scored it.

    Its entries are the listed `methods` and, as far as the file has them, the baselines, learning
    alone and the `naive` forecasts. Files of version 1.0 have only the listed methods. `overall`
    has each seed's proper score over all held-out rows, and is empty before version 1.3.
    """

    def __init__(self, study: Result) -> None:
        self.study, self.methods = study, list(study.entries)
        self.metric = METRICS[study.attributes["metric"]]
        self.sign = -1 if self.metric.higher_is_better else 1
        self._scored = study["scored"].astype(bool)
        self.tasks, self._task_of = np.unique(study["task_name"][self._scored], return_inverse=True)
        self.final = dict(zip(self.methods, self.by_task("final_task_score"), strict=True))
        self.final_by_seed = dict(zip(self.methods, study["final_score"], strict=True))
        self.overall: dict[str, Floats] = {}
        if "overall_score" in study:
            self.overall = dict(zip(self.methods, study["overall_score"], strict=True))
        if "baseline_final_score_by_task" in study:
            for k, name in enumerate(study["baseline"]):
                self._add(name, "baseline", k)
        if "alone_final_score_by_task" in study and not study.attributes["alone"]:
            self._add(ALONE, "alone", ...)
        self.naive = [f"({name})" for name in study["naive"]] if "naive" in study else []
        for k, name in enumerate(self.naive):
            self._add(name, "naive", k)
        self.alone = ALONE if ALONE in self.final else study.attributes.get("alone", "stl")
        self.has_agents = study.attributes.get("agents", study.settings["agents"]) > 1
        has_classes = study.attributes["metric"] in named("bernoulli").metrics
        self.family = named(study.attributes.get("likelihood"), has_classes)
        self.same_split = bool(study.attributes.get("same_split", self._was_not_shuffled()))

    def by_task(self, variable: str) -> Floats:
        """From (method, seed, task) to (method, task name), whatever each seed's order."""
        totals = [np.bincount(self._task_of, each[self._scored]) for each in self.study[variable]]
        return np.asarray(totals / np.bincount(self._task_of))

    def over_seeds(self, values: Floats) -> Estimate:
        """Seeds that share one split would give a falsely narrow interval, so they give none."""
        return estimate(values.mean(axis=0, keepdims=True) if self.same_split else values)

    def ranking(self, names: list[str]) -> Ranking:
        """By the overall score, as `model: best` is chosen. A lead counts as more than chance only
        if the tasks' final scores bear it out."""
        if not self.overall:
            return self.ranking_by_metric(names)
        means = [self.overall[name].mean() for name in names]
        return Ranking(names, [self.sign * self.final[name] for name in names], means)

    def ranking_by_metric(self, names: list[str]) -> Ranking:
        """By the mean final score. Ties are judged over tasks."""
        means = [self.sign * self.final_by_seed[name].mean() for name in names]
        return Ranking(names, [self.sign * self.final[name] for name in names], means)

    def gain(self, name: str, reference: str) -> Estimate:
        """The improvement of the final score, in percent of the reference's, over tasks. Its
        interval allows for comparing every method with that reference."""
        improvements = self.sign * (self.final[reference] - self.final[name])
        scale = self.final[reference].mean() / 100 or np.nan
        return estimate(improvements / scale, comparisons=len(self.compared_with(reference)))

    @property
    def reference(self) -> str:
        """What gains are measured against: the user's choice, or else the first baseline."""
        wanted = [self.study.attributes.get("reference"), self.study["baseline"][0], *self.methods]
        return next(name for name in wanted if name in self.final)

    @property
    def candidates(self) -> list[str]:
        """What advice may name: the listed methods, and learning alone."""
        return [*self.methods, ALONE] if ALONE in self.final else self.methods

    @property
    def saved(self) -> str | None:
        """The method that is saved as the study's model, if one is."""
        name = self.study.settings.get("model")
        return self.ranking(self.candidates).best if name == "best" else name and self.entry(name)

    @property
    def positive_class(self) -> str:
        label = self.study.attributes.get("positive_class")
        return f"{target_of(self.study)} = {label}" if label else "class 1"

    @property
    def lists_another_stl(self) -> bool:
        return any(entry["kind"] == "stl" for entry in self.study.entries.values())

    def compared_with(self, reference: str) -> list[str]:
        """The other candidates. Learning alone is often the reference itself, as a baseline."""
        is_alone = ALONE in self.final and np.array_equal(self.final[ALONE], self.final[reference])
        return [n for n in self.candidates if n != reference and not (is_alone and n == ALONE)]

    def entry(self, name: str) -> str:
        """The only method that can be saved without being listed is the one that learns alone."""
        return name if name in self.methods else ALONE

    def shares(self, name: str) -> bool:
        """Whether a method lets one task's rows inform another task."""
        entry: Mapping[str, Any] = self.study.entries.get(name, {"kind": "stl"})
        return entry["kind"] != "stl" and entry.get("sharing") != "separate"

    def ignores_tasks(self, name: str) -> bool:
        """Whether a method fits one model to all rows, and is not told their tasks."""
        entry: Mapping[str, Any] = self.study.entries.get(name, {})
        return "pooled" in (entry.get("kind"), entry.get("sharing"))

    def label(self, name: str) -> str:
        if name != ALONE:
            return NAIVE.get(name) or self.study.label(name)
        return "STL (tuned)" if self.lists_another_stl else "STL (learning alone)"

    def named(self, name: str) -> Named:
        return Named(name.strip("()"), self.label(name))

    def _add(self, name: str, prefix: str, index: Any) -> None:
        if name not in self.final:
            place = {task: k for k, task in enumerate(self.study["name"])}
            by_name = self.study.part(f"{prefix}_final_score_by_task", index)
            self.final[name] = np.nanmean(by_name[:, [place[t] for t in self.tasks]], axis=0)
            self.final_by_seed[name] = self.study.part(f"{prefix}_final_score", index)
            if self.overall:
                self.overall[name] = self.study.part(f"{prefix}_overall_score", index)

    def _was_not_shuffled(self) -> bool:
        return self.study.settings["dataset"].get("shuffle") is False
