TASKS = RESULTS / "cache/tasks/{job}.nc"


checkpoint wait_for_tables:
    """A job's hash covers its table, so the plan waits for any table that a user's rule makes."""
    input:
        planned.tables,
    output:
        touch(planned.tables_are_made),
    localrule: True


rule tasks:
    """One seed's tasks. With the lowest priority, one file is used before the next is written."""
    input:
        planned.inputs("tasks"),
    output:
        TASKS if planned.keep_tasks else temp(TASKS),
    log:
        RESULTS / "logs/{job}.log",
    priority: 0
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("tasks"),
    params:
        worker=planned.worker,
    shell:
        "{params.worker} {log:q} {threads}"


rule encode:
    """The vector that one pretrained model gives to each distinct text of a dataset."""
    input:
        planned.inputs("encode"),
    output:
        RESULTS / "cache/encode/{job}.nc",
    log:
        RESULTS / "logs/{job}.log",
    priority: 2
    conda:
        "../envs/text.yaml"
    threads: planned.threads("encode")
    resources:
        **planned.resources("encode"),
    params:
        worker=planned.worker,
    shell:
        "{params.worker} {log:q} {threads}"
