"""`snakemake --logger lifelong`: one progress bar in place of the routine of lifelong's jobs.

Messages about a user's own rules are shown as usual, and so is everything in a dry run or with
`--printshellcmds`. Snakemake's log file always gets every message.
"""

import logging
import re
import sys

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

PRELUDE = ("Assuming unrestricted", "Building DAG", "Updating checkpoint")
"""The beginnings of the messages with which Snakemake gets ready."""

NEWS = ("Nothing to be done", "Terminating", "Will exit")
"""The beginnings of those routine messages that a user would miss."""

AFTERMATH = re.compile(
    r"lifelong.pipeline.(client|worker)|Exiting because a job|At least one job did|"
    r"--keep-incomplete mode"
)
"""Snakemake says these after a job has failed. The run ends by giving the cause itself."""


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        # Every Snakemake imports every installed plug-in, so this waits until the plug-in is used.
        from lifelong.pipeline.progress_bar import BAR

        settings = self.common_settings
        self._bar, self._logs_of_jobs = BAR, dict[int, list[str]]()
        self._shows_all = settings.dryrun or settings.verbose or settings.printshellcmds

    def emit(self, record: logging.LogRecord) -> None:
        if self._shows_all:
            self._write(self.format(record))
        elif not self._bar.logs:  # No job of lifelong's runs, as with --lint or --summary.
            if not record.getMessage().startswith(PRELUDE):
                self._write(self.format(record))
        else:
            self._follow_progress(record)
            self._write(self._in_short(record))

    def close(self) -> None:
        self._bar.close()
        super().close()

    def _follow_progress(self, record: logging.LogRecord) -> None:
        fields = vars(record)
        match fields.get("event"):
            case LogEvent.RUN_INFO:
                self._bar.count(0, fields["stats"]["total"])
            case LogEvent.PROGRESS:
                self._bar.count(fields["done"], fields["total"])
            case LogEvent.JOB_INFO:
                self._logs_of_jobs[fields["jobid"]] = fields["log"]
            case LogEvent.JOB_FINISHED:
                for log in self._logs_of_jobs.pop(fields["job_id"], []):
                    self._bar.advance(str(log), 1)

    def _in_short(self, record: logging.LogRecord) -> str:
        """What is shown of a message, which for most is nothing."""
        fields, text = vars(record), record.getMessage()
        match fields.get("event"):
            case LogEvent.JOB_INFO:
                is_shown = fields["output"] and not self._is_ours(fields["log"])
            case LogEvent.JOB_ERROR if self._is_ours(fields["log"]):
                said_by_cluster = (fields["rule_msg"] or "").strip()
                return said_by_cluster and f"{said_by_cluster} See {', '.join(fields['log'])}"
            case LogEvent.GROUP_ERROR:
                jobs = fields["job_error_info"]
                if all(self._is_ours(job["log"]) for job in jobs):
                    logs = ", ".join(map(str, fields["aux_logs"]))
                    return f"A group of {len(jobs)} jobs failed. See {logs}"
                is_shown = True
            case _ if record.levelno == logging.INFO:
                is_shown = text.startswith(NEWS)
            case _:
                is_shown = not AFTERMATH.search(text)
        return self.format(record) if is_shown else ""

    def _is_ours(self, logs: list[str]) -> bool:
        return not self._bar.logs.isdisjoint(map(str, logs))

    def _write(self, text: str) -> None:
        from tqdm import tqdm

        if text and text != "None":  # Snakemake logs some events with no message.
            tqdm.write(text, sys.stdout if self.common_settings.stdout else sys.stderr)
