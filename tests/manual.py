"""Following a page of the docs, as its reader would."""

import re
import shlex
import shutil

from lifelong.pipeline.plan import make_plan
from tests.project import ROOT

PLUG_INS = ROOT / "examples/plug_ins.py"


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def blocks(name):
    """The language and the text of each block of code."""
    return re.findall(r"^```(\w+)\n(.*?)^```", page(name), re.M | re.S)


def follow(project, name):
    """Save each block that starts with a file's name, plan other configs, and run the rest."""
    script = ""
    for language, text in blocks(name):
        if named := re.match(r"# (\w+\.\w+)\n", text):
            (project.folder / named[1]).write_text(text)
        elif language == "yaml":
            (project.folder / "shown.yaml").write_text(text)
            assert make_plan(project.folder / "shown.yaml").of_rule("losses", "transfer")
        elif language == "sh":
            for line in text.splitlines():
                project.lifelong(*shlex.split(line, comments=True)[1:])
        elif language == "python":
            script += text
    return project.call([project.python, "-c", script])


def copy_example_tables(project):
    for table in ROOT.glob("examples/*.csv"):
        shutil.copy(table, project.folder)


def follow_the_tutorial(project):
    copy_example_tables(project)
    follow(project, "tutorial")
    (answer,) = re.findall(r"Sharing between .*?%", page("tutorial"))
    assert answer in (project.results / "summary.txt").read_text(encoding="utf-8")
    predictions = project.table("../predictions.csv")
    assert list(predictions.known_task) == [True, True, False]
    assert (predictions.high - predictions.low).idxmax() == 2
