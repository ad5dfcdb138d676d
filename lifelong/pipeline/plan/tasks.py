"""The jobs that draw or read one seed's tasks, and that turn their texts into vectors."""

from dataclasses import fields, replace

from lifelong.config.component import Component
from lifelong.config.datasets import Dataset
from lifelong.pipeline.job import Job
from lifelong.pipeline.plan.graph import Plan
from lifelong.pipeline.resources import Needs
from lifelong.tables.file import GroupedFile, TableFile
from lifelong.tasks.stream import Recorded
from lifelong.text.model_files import find_model, weight_bytes
from lifelong.text.pretrained import LARGE_DIMENSION

MAX_THREADS = 4
SECONDS_PER_TEXT_AND_MB = 4e-4  # for a sentence or two, and a model with so many MB of weights


def tasks_job(plan: Plan, data: Dataset, seed: int) -> Job:
    size = data.source.size()
    values = size.rows * (size.features + 1)
    if not data.is_described:  # A table is read whole, and generated tasks are written in blocks.
        seconds, held = 5 + 2e-6 * values, 10.0 * values
    else:
        seconds, held = 1 + 2e-7 * values, 3 * values / size.tasks + 12 * size.tasks
    disk_bytes = size.file_bytes if data.is_described else 0  # A guess must refuse no run.
    needs = Needs(seconds, held, base_mb=600, disk_bytes=disk_bytes)
    arguments = {"dataset": data.component}
    return plan.cached("tasks", [data.name], seed=seed, arguments=arguments, needs=needs)


def encode_job(plan: Plan, data: Dataset, encoder: Component) -> Job:
    """One job serves every seed, scenario and study that has these texts and this model."""
    model, texts = encoder.parameters["model"], data.source.size().rows
    megabytes = 1 + weight_bytes(find_model(model)) // 10**6
    return plan.cached(
        "encode",
        [data.name],
        seed=None,
        arguments={"dataset": _as_source_of_texts(data.component), "encoder": encoder},
        libraries=["sentence-transformers", "torch", "transformers"],
        needs=Needs(
            seconds=60 + SECONDS_PER_TEXT_AND_MB * texts * megabytes,
            values=texts * LARGE_DIMENSION,
            base_mb=3000 + 3 * megabytes,
            threads=MAX_THREADS,
        ),
    )


def _as_source_of_texts(dataset: Component) -> Component:
    """The dataset, hashed without the settings that leave its texts as they are."""
    grouping = _settings_of(GroupedFile) - _settings_of(TableFile) - {"text_column"}
    unused = grouping | _settings_of(Recorded)
    settings = dataset.identity or dataset.parameters
    identity = {key: value for key, value in settings.items() if key not in unused}
    if not dataset.files and settings.get("classes_per_task"):
        identity["has_classes"] = True  # A published set then has other rows.
    return replace(dataset, identity=identity)


def _settings_of(source: type) -> set[str]:
    return {setting.name for setting in fields(source)}
