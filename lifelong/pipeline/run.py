"""What happens before the first job of a run and after the last."""

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from lifelong.atomic import write_text
from lifelong.errors import listed
from lifelong.pipeline import cache
from lifelong.pipeline.job import FAILURE, SUCCESS, Job, is_unchanged
from lifelong.pipeline.plan import Plan
from lifelong.pipeline.stamps import retire_stamps

FROZEN_PLAN = "LIFELONG_PLAN"
"""Cluster jobs read the Snakefile anew. This variable leads them to the plan that was submitted."""


@dataclass
class Run:
    """A `dry` run changes no file."""

    plan: Plan
    dry: bool
    _started: bool = False

    def prepare(self, at_once: int | None) -> None:
        """Check the disk, take the folder, and clear away what is stale or damaged."""
        plan = self.plan
        cache.check_room(plan, at_once or 1)
        if not self.dry:
            cache.lock(plan.results)
            for path in (partial := cache.partial_files(plan)):
                path.unlink(missing_ok=True)
            if partial:
                _tell("An earlier run was interrupted in mid-write. This one takes up from there.")
            retire_stamps(plan.results / "cache" / "stamps", keep=plan.targets)
        for job, path in cache.damaged_files(plan):
            _tell(f"{path} is missing, truncated or altered; the run makes it again.")
            if not self.dry:
                Path(job.proof).unlink()

    def start(self) -> None:
        """Describe each job to its worker."""
        plan = self.plan
        for name, job in plan.jobs.items():
            write_text(plan.log(name).with_suffix(".json"), json.dumps(vars(job)))
            if not Path(job.proof).exists():
                plan.log(name).unlink(missing_ok=True)
        frozen = plan.log("plan").with_suffix(".json")
        bulky = dict.fromkeys(("settings", "arguments", "watched", "versions"))  # workers' alone
        jobs = {name: vars(job) | bulky for name, job in plan.jobs.items()}
        write_text(frozen, json.dumps(vars(plan) | {"jobs": jobs}, default=str))
        os.environ[FROZEN_PLAN] = str(frozen.absolute())
        self._started = True

    def conclude(self) -> None:
        """Print the ranking, or else why jobs failed."""
        plan = self.plan
        if self.dry:
            return
        if all(Path(path).exists() for path in plan.targets):
            print("", (plan.results / "summary.txt").read_text(encoding="utf-8"), sep="\n")
            folders = {str(job.output.parent) for job in plan.jobs.values() if "figure" in job.step}
            print(f"Figures: {', '.join(sorted(folders)) or 'none'}")
            print(f"Report:  {plan.results / 'report.html'}")
        elif self._started:
            self._explain_failures()
        if not is_unchanged(plan.config, plan.config_digest):
            _tell(
                f"{plan.config} was edited during the run, which kept to the version that it "
                "started with. Run again to apply the edit."
            )

    def _explain_failures(self) -> None:
        """Snakemake's own account of a failure comes after its cause, and hides it."""
        causes: dict[str, list[str]] = {}
        for job in self.plan.jobs.values():
            log = self.plan.log(job.name)
            if not Path(job.proof).exists() and log.exists() and (cause := _cause(log)):
                causes.setdefault(cause, []).append(job.label)
        for cause, labels in list(causes.items())[:5]:
            _tell(f"Error in {listed(labels, most=3)}: {cause}")


def _cause(log: Path) -> str | None:
    text = log.read_text(encoding="utf-8", errors="replace")
    if SUCCESS in text:
        return None
    if FAILURE in text:
        return text.rpartition(FAILURE)[2].strip()
    if "Traceback" in text:
        return f"{text.strip().splitlines()[-1]} (the traceback is in {log})"
    return (
        "it stopped without a message: it was killed, by hand or at a limit of memory or time, or "
        "the disk is full. Run again; finished jobs are kept."
    )


def thaw(path: Path) -> Plan:
    frozen = json.loads(path.read_bytes())
    jobs = {name: Job(**fields) for name, fields in frozen["jobs"].items()}
    return Plan(**frozen | {"results": Path(frozen["results"]), "jobs": jobs})


def _tell(message: str) -> None:
    print(message, file=sys.stderr)
