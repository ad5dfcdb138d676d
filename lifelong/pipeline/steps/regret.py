"""Play one meta-algorithm on one loss matrix. Start-up is most of the cost, so import little."""

from functools import partial
from pathlib import Path

from lifelong import netcdf
from lifelong.meta import regret
from lifelong.parameters import build
from lifelong.pipeline.job import Job
from lifelong.pipeline.progress import bar
from lifelong.seeding import generator


def run(job: Job) -> None:
    given = netcdf.read(Path(job.inputs[0]), "task", "representation", "loss", "best_loss")
    losses, loss_bound = given["loss"], job.arguments["loss_bound"]
    shown = regret.centre(losses) if job.arguments["centre_losses"] else losses
    if loss_bound is not None:
        regret.check_bound(shown, loss_bound)

    component = job.component("algorithm")
    context = (losses.shape[1], len(losses), generator(job.seed, "algorithm"))
    offered = {"loss_bound": loss_bound}
    algorithm = build(component.factory, *context, offered=offered, **component.arguments)
    # A bound holds for the class that states it, and not for a subclass that changes the updates.
    bound = algorithm.regret_bound(shown) if "regret_bound" in vars(type(algorithm)) else None
    weights = regret.play(algorithm, shown, progress=partial(bar, job.label, "tasks"))
    choices = regret.draw_choices(weights, generator(job.seed, "choices"))

    variables = {
        "task": ("task", given["task"]),
        "representation": ("representation", given["representation"]),
        "weight": ("task representation", weights),
        "choice": ("task", choices),
        "meta_regret": ("task", regret.meta_regret(weights, losses)),
        "realised_regret": ("task", regret.realised_regret(choices, losses)),
    }
    if "best_loss" in given:
        variables["regret"] = ("task", regret.compound_regret(weights, losses, given["best_loss"]))
    if bound is not None:
        variables["bound"] = ("task", bound)
    netcdf.write(job.output, variables, job.attributes())
