"""Which jobs of a plan must run. This is decided by hashes, seals and stamps, never by dates."""

from collections import defaultdict
from itertools import count
from pathlib import Path

from lifelong.cache.reads import is_unchanged
from lifelong.cache.seals import is_intact, read_seal
from lifelong.cache.stamps import read_stamp, set_aside
from lifelong.pipeline.job import Job
from lifelong.pipeline.plan.graph import Plan


class Freshness:
    """The state of a plan's files. Finding it out changes no file.

    `done` are the jobs whose files are current, and `due` are those that a complete run will do.
    A cached file that is missing is due only if a job that is due reads it. When Snakemake makes a
    file, it does every job that reads it, so those are due as well. `damaged` are the files that
    are not as their job left them.
    """

    def __init__(self, plan: Plan) -> None:
        found = {job: _state_of(job) for job in plan.jobs.values() if job.is_done}
        self.damaged = [damaged for damaged, _ in found.values() if damaged]
        self.done = {job for job, (_, is_current) in found.items() if is_current}
        self._unusable = [job for job in found if job not in self.done]

        readers: dict[Job, list[Job]] = defaultdict(list)
        for job in plan.jobs.values():
            for path in job.input_files:
                readers[plan.producers[path]].append(job)

        # A task file is large, so even a damaged one is made only for a job that reads it.
        waiting = [job for job in plan.jobs.values() if job.stamp and job not in self.done]
        waiting += [job for job in self._unusable if job.rule != "tasks"]
        self.due: set[Job] = set()
        self._checked: set[Job] = set()
        while waiting:
            if (job := waiting.pop()) not in self.due:
                self.due.add(job)
                earlier = (plan.producers[path] for path in job.input_files)
                waiting += [other for other in earlier if not self._is_fit_to_read(other)]
                waiting += readers[job] if job.rule != "tasks" else []
        for tasks in plan.of_rule("tasks"):
            self._name_task_file(plan, tasks, readers[tasks])

    def discard_unusable(self) -> None:
        """After this, a job is done exactly when its cached file or its stamp exists."""
        for job in self._unusable:
            if job.stamp:
                set_aside(Path(job.stamp))
            else:
                job.output.unlink()

    def _is_fit_to_read(self, job: Job) -> bool:
        """A cached file is checked byte by byte before any job reads it."""
        if job in self.done and not job.stamp and job not in self._checked:
            self._checked.add(job)
            if not is_intact(job.output):
                self.damaged.append(job.output)
                self.done.remove(job)
                self._unusable.append(job)
        return job in self.done

    def _name_task_file(self, plan: Plan, tasks: Job, readers: list[Job]) -> None:
        """Give a task file that is drawn again a name that no finished job has read.

        With `keep_tasks: false` that is routine, and it must not make finished jobs run again. So
        they keep naming the file that they read, and only the other jobs name the new one.
        """
        finished = (job for job in readers if job in self.done and job not in self.due)
        names = {job: seal.tasks for job in finished if (seal := read_seal(job.output))}
        new_name = tasks.subject
        if tasks not in self.done and new_name in names.values():
            numbered = (f"{tasks.label}.{number}-{tasks.hash}" for number in count(2))
            new_name = next(name for name in numbered if name not in names.values())
        is_drawn = tasks in self.due
        self.due.discard(tasks)
        for job in readers:
            named = plan.rename_tasks(job, names.get(job) or new_name)
            if is_drawn and job in self.due:
                self.due.add(named)


def is_current(job: Job) -> bool:
    return job.is_done and _state_of(job)[1]


def _state_of(job: Job) -> tuple[Path | None, bool]:
    """The file of a finished job that is damaged, if one is, and whether its files are current.

    For a cached file this is the quick check, which finds one that was truncated or replaced.
    """
    if job.stamp:
        stamp = read_stamp(Path(job.stamp))
        if altered := stamp.altered(job.output_files):
            return altered[0], False
        reads = stamp.reads
    elif (seal := read_seal(job.output)) and seal.job == job.hash:
        reads = seal.reads
    else:
        return job.output, False
    return None, all(is_unchanged(job.results, name) for name in reads)
