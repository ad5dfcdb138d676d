rule transfer:
    """One transfer method, tuned and scored on one seed's split."""
    input:
        tasks=expand(RESULTS / "cache/tasks/{job}.nc", job=planned.upstream("transfer", "tasks")),
        vectors=expand(
            RESULTS / "cache/encode/{job}.nc", job=planned.upstream("transfer", "vectors")
        ),
    output:
        RESULTS / "cache/transfer/{job}.nc",
    log:
        RESULTS / "logs/{job}.log",
    priority: 1
    group:
        "transfer"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("transfer"),
    shell:
        planned.command


rule study:
    """A study's scores, for every method and seed, and its held-out predictions."""
    input:
        methods=expand(
            RESULTS / "cache/transfer/{job}.nc", job=planned.upstream("study", "methods")
        ),
        baselines=expand(
            RESULTS / "cache/transfer/{job}.nc", job=planned.upstream("study", "baselines")
        ),
        alone=expand(RESULTS / "cache/transfer/{job}.nc", job=planned.upstream("study", "alone")),
    output:
        gathered=RESULTS / "transfer/{study}.nc",
        predictions=RESULTS / "transfer/{study}.predictions.csv",
    log:
        RESULTS / "logs/study-{study}.log",
    wildcard_constraints:
        study=planned.one_of("study"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("study"),
    shell:
        planned.command


rule fit:
    """The best method, or the one that `model` names, fitted again on all rows."""
    input:
        runs=expand(RESULTS / "cache/transfer/{job}.nc", job=planned.upstream("fit", "runs")),
        tasks=expand(RESULTS / "cache/tasks/{job}.nc", job=planned.upstream("fit", "tasks")),
        vectors=expand(RESULTS / "cache/encode/{job}.nc", job=planned.upstream("fit", "vectors")),
    output:
        RESULTS / "cache/fit/{job}.nc",
    log:
        RESULTS / "logs/{job}.log",
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("fit"),
    shell:
        planned.command


rule model:
    """A study's model, for `lifelong predict` and `lifelong.model.load`."""
    input:
        fit=expand(RESULTS / "cache/fit/{job}.nc", job=planned.upstream("model", "fit")),
    output:
        model=RESULTS / "models/{study}.nc",
    log:
        RESULTS / "logs/model-{study}.log",
    wildcard_constraints:
        study=planned.one_of("model"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("model"),
    shell:
        planned.command


rule coefficients:
    """A linear model's coefficients and standard errors, in the table's units."""
    input:
        fit=expand(RESULTS / "cache/fit/{job}.nc", job=planned.upstream("coefficients", "fit")),
    output:
        table=RESULTS / "models/{study}.csv",
    log:
        RESULTS / "logs/coefficients-{study}.log",
    wildcard_constraints:
        study=planned.one_of("coefficients"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("coefficients"),
    shell:
        planned.command
