rule transfer:
    """One transfer method, tuned and scored on one seed's split."""
    input:
        planned.inputs("transfer"),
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
    params:
        worker=planned.worker,
    shell:
        "{params.worker} {log:q} {threads}"


rule study:
    """A study's scores, for every method and seed, and its held-out predictions."""
    input:
        planned.inputs("study"),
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
    params:
        worker=planned.worker,
    shell:
        "{params.worker} {log:q} {threads}"


rule fit:
    """The best method, or the one that `model` names, fitted again on all rows."""
    input:
        planned.inputs("fit"),
    output:
        RESULTS / "cache/fit/{job}.nc",
    log:
        RESULTS / "logs/{job}.log",
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("fit"),
    params:
        worker=planned.worker,
    shell:
        "{params.worker} {log:q} {threads}"


rule model:
    """A study's model, for `lifelong predict` and `lifelong.model.load`, and what its columns add."""
    input:
        planned.inputs("model"),
    output:
        model=RESULTS / "models/{study}.nc",
        importance=RESULTS / "models/{study}.importance.csv",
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
    params:
        worker=planned.worker,
    shell:
        "{params.worker} {log:q} {threads}"


rule coefficients:
    """A linear model's coefficients and standard errors, in the table's units."""
    input:
        planned.inputs("coefficients"),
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
    params:
        worker=planned.worker,
    shell:
        "{params.worker} {log:q} {threads}"
