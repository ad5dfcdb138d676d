rule losses:
    """A scenario's loss for each task and representation: learned from tasks, or given."""
    input:
        planned.inputs("losses"),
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
    params:
        worker=planned.worker,
    shell:
        "{params.worker} {log:q} {threads}"


rule regret:
    """One meta-algorithm on one seed's loss matrix, or on a table of forecasts."""
    input:
        planned.inputs("regret"),
    output:
        RESULTS / "cache/regret/{job}.nc",
    log:
        RESULTS / "logs/{job}.log",
    group:
        "regret"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("regret"),
    params:
        worker=planned.worker,
    shell:
        "{params.worker} {log:q} {threads}"


rule scenario:
    """A scenario's losses and regrets, for every algorithm and seed."""
    input:
        planned.inputs("scenario"),
    output:
        gathered=RESULTS / "regret/{scenario}.nc",
    log:
        RESULTS / "logs/scenario-{scenario}.log",
    wildcard_constraints:
        scenario=planned.one_of("scenario"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("scenario"),
    params:
        worker=planned.worker,
    shell:
        "{params.worker} {log:q} {threads}"


rule forecast_tables:
    """Each algorithm's combined forecast, and the scores of algorithms, experts and oracles."""
    input:
        planned.inputs("forecast_tables"),
    output:
        rows=RESULTS / "forecasts/{scenario}.csv",
        scores=RESULTS / "forecasts/{scenario}.scores.csv",
    log:
        RESULTS / "logs/forecast_tables-{scenario}.log",
    wildcard_constraints:
        scenario=planned.one_of("forecast_tables"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("forecast_tables"),
    params:
        worker=planned.worker,
    shell:
        "{params.worker} {log:q} {threads}"


rule panel_tables:
    """The scores of every forecast in each series, and at each horizon."""
    input:
        planned.inputs("panel_tables"),
    output:
        series=RESULTS / "forecasts/{scenario}.series.csv",
        horizons=RESULTS / "forecasts/{scenario}.horizons.csv",
    log:
        RESULTS / "logs/panel_tables-{scenario}.log",
    wildcard_constraints:
        scenario=planned.one_of("panel_tables"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("panel_tables"),
    params:
        worker=planned.worker,
    shell:
        "{params.worker} {log:q} {threads}"
