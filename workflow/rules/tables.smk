# Each folder has one rule for all its tables, which the subjects in lifelong/report/ declare.
# These rules run lifelong/pipeline/steps/table.py. The wildcard includes the file's ending.


rule ranking_table:
    """The ranking of a scenario, a study or a sweep, fit for a paper."""
    input:
        gathered=planned.paths("ranking_table", "gathered"),
    output:
        files=RESULTS / "tables/{table}",
    log:
        RESULTS / "logs/ranking_table-{table}.log",
    wildcard_constraints:
        table=planned.one_of("ranking_table"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("ranking_table"),
    shell:
        planned.command


rule study_table:
    """A study's scores, and its gains over the baselines."""
    input:
        gathered=expand(
            RESULTS / "transfer/{study}.nc", study=planned.upstream("study_table", "gathered")
        ),
    output:
        files=report(
            RESULTS / "transfer/{table}",
            caption="../report/caption.rst",
            category="Transfer",
        ),
    log:
        RESULTS / "logs/study_table-{table}.log",
    wildcard_constraints:
        table=planned.one_of("study_table"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("study_table"),
    params:
        caption=planned.argument("study_table", "caption"),
    shell:
        planned.command


rule sweep_table:
    """A sweep's values, and as <sweep>.growth.csv how fast they grow."""
    input:
        gathered=expand(
            RESULTS / "sweeps/{sweep}.nc", sweep=planned.upstream("sweep_table", "gathered")
        ),
    output:
        files=report(
            RESULTS / "sweeps/{table}",
            caption="../report/caption.rst",
            category="Sweeps",
        ),
    log:
        RESULTS / "logs/sweep_table-{table}.log",
    wildcard_constraints:
        table=planned.one_of("sweep_table"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("sweep_table"),
    params:
        caption=planned.argument("sweep_table", "caption"),
    shell:
        planned.command
