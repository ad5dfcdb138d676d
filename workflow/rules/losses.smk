rule encode:
    """The vector that one pretrained model gives to each distinct text of a dataset."""
    input:
        tables=planned.tables("encode"),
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
    shell:
        planned.command


rule losses:
    """One scenario's loss for each task and representation: learned from tasks, or given."""
    input:
        tasks=expand(RESULTS / "cache/tasks/{job}.nc", job=planned.upstream("losses", "tasks")),
        vectors=expand(RESULTS / "cache/encode/{job}.nc", job=planned.upstream("losses", "vectors")),
        tables=planned.tables("losses"),
    output:
        RESULTS / "cache/losses/{job}.nc",
    log:
        RESULTS / "logs/{job}.log",
    priority: 2
    conda:
        "../envs/lifelong.yaml"
    threads: planned.threads("losses")
    resources:
        **planned.resources("losses"),
    shell:
        planned.command
