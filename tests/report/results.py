"""Gathered files made from arrays, so that the report is tested without running a workflow."""

import json

import numpy as np

from lifelong import netcdf
from lifelong.report.result import Result

THESIS = {
    "dataset": {"kind": "linear", "tasks": 1000, "samples": 10_000, "dimension": 20, "noise": 0.1},
    "learner": {"kind": "ogd", "step": None},
    "representations": [{"kind": "drop_one"}],
}
SHOPS = {"kind": "table", "task_column": "shop", "target": "revenue", "shuffle": True}
PARAMETERS = {"ftl_dp": {"dropout": 0.5}, "ella": {"isolated": True}}


def entries(names, given=None):
    """Each entry is of the kind that its name says, unless `given` has its settings."""
    return [[n, (given or {}).get(n, {"kind": n, **PARAMETERS.get(n, {})})] for n in names]


def write(path, variables, settings, labels=None, **attributes):
    attributes["settings"] = json.dumps(settings)
    if labels:
        attributes["labels"] = json.dumps({"entries": {n: {"label": labels[n]} for n in labels}})
    netcdf.write(path, variables, attributes)
    return Result(path)


def scenario(folder, finals, settings=THESIS, *, given=None, representations="ab", **attributes):
    """Regret grows evenly over 40 tasks to `finals`, which has each algorithm's value by seed."""
    regret = np.array(list(finals.values()), dtype=float)[..., None] * np.arange(1, 41) / 40
    seeds, count = regret.shape[1], len(representations)
    variables = {
        "algorithm": ("algorithm", list(finals)),
        "seed": ("seed", range(seeds)),
        "task": ("task", np.arange(1, 41)),
        "representation": ("representation", list(representations)),
        "loss": ("seed task representation", np.random.default_rng(0).random((seeds, 40, count))),
        "weight": (
            "algorithm seed task representation",
            np.full((*regret.shape, count), 1 / count),
        ),
        "meta_regret": ("algorithm seed task", regret),
        "regret": ("algorithm seed task", regret / 40),
    }
    settings = settings | {"algorithms": entries(finals, given)}
    return write(folder / "easy.nc", variables, settings, **attributes)


def study(folder, finals, *, learned=None, alone=None, baselines=None, given=None, **options):
    """`finals` and `learned` have each method's scores as (seed, task), with tasks in one order.

    As in a real run, the file has each seed's tasks in an order of its own. `alone` has the scores
    of an `stl` that is not listed.
    """
    methods, baselines = list(finals), baselines or list(finals)[:1]
    final = np.array(list(finals.values()), dtype=float)
    when = np.array([(learned or {}).get(name, finals[name]) for name in methods], dtype=float)
    _, seeds, tasks = final.shape
    order = np.array([np.random.default_rng(seed).permutation(tasks) for seed in range(seeds)])
    names = np.array([f"task {k:03}" for k in range(tasks)])
    score = np.nanmean(when, axis=2)
    baseline_score = score[[methods.index(name) for name in baselines]]
    jumpstarts = 100 * (1 - score / baseline_score[:, None])
    variables = {
        "method": ("method", methods),
        "baseline": ("baseline", baselines),
        "seed": ("seed", range(seeds)),
        "task": ("task", np.arange(1, tasks + 1)),
        "task_name": ("seed task", names[order]),
        "scored": ("seed task", np.take_along_axis(np.isfinite(final[0]), order, 1).astype("i1")),
        "task_score": ("method seed task", np.take_along_axis(when, order[None], 2)),
        "final_task_score": ("method seed task", np.take_along_axis(final, order[None], 2)),
        "score": ("method seed", score),
        "first_score": ("method seed", score),
        "final_score": ("method seed", np.nanmean(final, axis=2)),
        "baseline_score": ("baseline seed", baseline_score),
        "jumpstart": ("method seed", jumpstarts[0]),
        "jumpstart_vs": ("baseline method seed", jumpstarts),
        "numbers_sent": ("method seed", np.zeros_like(score)),
        "tuned": ("method seed", [['{"ridge": 0.1}'] * seeds] * len(methods)),
    }
    if "overall" in options:
        variables["overall_score"] = ("method seed", [[v] * seeds for v in options.pop("overall")])
    if alone is not None:
        options["alone"] = ""
        variables |= {
            "name": ("name", names),
            "alone_final_score_by_task": ("seed name", alone),
            "alone_final_score": ("seed", alone.mean(axis=1)),
        }
    settings = {"dataset": SHOPS, "agents": 1, "train_fraction": 0.5} | options.pop("settings", {})
    settings |= {"methods": entries(methods, given), "baselines": entries(baselines, given)}
    return write(folder / "sales.nc", variables, settings, **({"metric": "rmse"} | options))


def sweep(folder, axes, values, names, growth=False, **attributes):
    """`values` is (one axis for each key of `axes`, algorithm, seed)."""
    labels = {f"setting_{n}": axis for n, axis in enumerate(axes.values(), 1)}
    labels |= {"algorithm": names, "seed": range(values.shape[-1])}
    variables = {name: (name, labels[name]) for name in labels}
    settings = {"axes": list(axes.items()), "entries": entries(names), "first_point": THESIS}
    settings |= {"quantity": "meta_regret", "growth": growth, "subject": "easy"}
    variables["meta_regret"] = (" ".join(labels), values)
    return write(folder / "rates.nc", variables, settings, **attributes)
