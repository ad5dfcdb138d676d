"""The sign of the backward transfer that a method's run records, and that sweeps then show."""

import pytest
import xarray as xr

from lifelong.config.component import Component
from lifelong.datasets.synthetic import Planted
from lifelong.pipeline.provenance import Provenance
from lifelong.pipeline.steps import transfer
from lifelong.tasks.file import write_tasks


@pytest.mark.parametrize(("metric", "better"), [("auc", 1), ("log_loss", -1)])
def test_it_is_positive_when_later_tasks_help_earlier_ones(tmp_path, metric, better):
    source = Planted(tasks=20, samples=30, atoms=1, active=1, classification=True)
    write_tasks(tmp_path / "tasks.nc", source.load(0), {})
    transfer.run(
        tasks=tmp_path / "tasks.nc",
        method=Component("hierarchical", "lifelong.collective", "Hierarchical"),
        agents=1,
        metric=metric,
        same_split=False,
        output=tmp_path / "run.nc",
        seed=0,
        provenance=Provenance({}, [0], {}, {}),
        progress=iter,
        split="rows",
        train_fraction=0.5,
    )
    run = xr.load_dataset(tmp_path / "run.nc")
    gain = better * float((run.final_task_score - run.task_score).mean())
    assert gain > 0
    assert float(run.backward_transfer) == pytest.approx(gain)
