TASKS = RESULTS / "cache/tasks/{job}.nc"


rule tasks:
    """One seed's tasks. With the lowest priority, one file is used before the next is written."""
    input:
        tables=planned.tables("tasks"),
    output:
        TASKS if planned.keep_tasks else temp(TASKS),
    log:
        RESULTS / "logs/{job}.log",
    priority: 0
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("tasks"),
    shell:
        planned.command
