"""Write the final regrets of all scenarios, and the answer that a run ends with."""

from pathlib import Path

from lifelong.atomic import write_text
from lifelong.report.chapters import chapters
from lifelong.report.models.section import ModelFiles
from lifelong.report.result import Result
from lifelong.report.summary import summary_csv, summary_text


def run(
    *,
    scenarios: list[Path],
    studies: list[Path],
    sweeps: list[Path],
    models: list[Path],
    predict_commands: dict[str, str],
    table: Path,
    text: Path,
) -> None:
    """The `models` are not read. They are inputs so that none is announced before it is saved."""
    write_text(table, summary_csv(list(map(Result, scenarios))))
    files = {name: ModelFiles(command) for name, command in predict_commands.items()}
    write_text(text, summary_text(chapters(scenarios, studies, sweeps, files)))
