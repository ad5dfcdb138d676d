# lifelong: which way of carrying knowledge across a stream of related tasks works best?
#
#   tasks -+-> (encode) -> losses -> regret -> scenario -+-> figures, tables, summary, report
#          +-> transfer --------------------> study ----+-> fit -> model, coefficients
#
# The plan turns the config into jobs, and gives each a hash of all that its result depends on. A
# cached file has that hash in its name, so each rule asks the plan for its inputs. A rule does the
# work of the module of its name in lifelong/pipeline/steps/.

import gc

from snakemake.utils import min_version

min_version("9.14")
gc.freeze()  # Searching Snakemake's own libraries for garbage would take a fifth of an idle run.

from lifelong.pipeline.snakefile import planned_jobs

planned = planned_jobs(workflow, config, __name__, rules, checkpoints)
RESULTS = planned.results


report: "workflow/report/workflow.rst"


rule all:
    """Every published file. If a Snakefile that includes this has an `all`, this is `lifelong`."""
    name:
        planned.target_name
    input:
        planned.published_files,
    localrule: True


include: "workflow/rules/tasks.smk"
include: "workflow/rules/scenarios.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/report.smk"


planned.check_paths()
