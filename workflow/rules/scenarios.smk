rule regret:
    """One meta-algorithm on one seed's loss matrix, or on a table of forecasts."""
    input:
        losses=expand(RESULTS / "cache/losses/{job}.nc", job=planned.upstream("regret", "losses")),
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
    shell:
        planned.command


rule scenario:
    """A scenario's losses and regrets, for every algorithm and seed."""
    input:
        losses=expand(RESULTS / "cache/losses/{job}.nc", job=planned.upstream("scenario", "losses")),
        regrets=expand(
            RESULTS / "cache/regret/{job}.nc", job=planned.upstream("scenario", "regrets")
        ),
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
    shell:
        planned.command


rule forecast_tables:
    """Each algorithm's combined forecast, and the scores of algorithms, experts and oracles."""
    input:
        gathered=RESULTS / "regret/{scenario}.nc",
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
    shell:
        planned.command


rule panel_tables:
    """The scores of every forecast in each series, and at each horizon."""
    input:
        gathered=RESULTS / "regret/{scenario}.nc",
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
    shell:
        planned.command
