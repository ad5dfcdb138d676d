# `Session` turns the config into jobs, each named by a hash of all that its result depends on.
# The rules say how those jobs are scheduled; the work itself is in lifelong/pipeline/steps/.

from lifelong.pipeline.schema import NAME
from lifelong.pipeline.session import Session

session = Session(workflow)


report: "workflow/report/workflow.rst"


wildcard_constraints:
    job=NAME,


onstart:
    session.start()


rule all:
    input:
        session.targets,
    localrule: True
    message:
        "All results are up to date."


include: "workflow/rules/tasks.smk"
include: "workflow/rules/regret.smk"
include: "workflow/rules/transfer.smk"
include: "workflow/rules/publish.smk"
