rule summary:
    """The final regrets of all scenarios, and the answer that a run ends with."""
    input:
        scenarios=expand(RESULTS / "regret/{scenario}.nc", scenario=planned.names("scenario")),
        studies=expand(RESULTS / "transfer/{study}.nc", study=planned.names("study")),
        sweeps=expand(RESULTS / "sweeps/{sweep}.nc", sweep=planned.names("sweep")),
        models=expand(RESULTS / "models/{study}.nc", study=planned.names("model")),
    output:
        table=report(RESULTS / "summary.csv", caption="../report/caption.rst", category="Summary"),
        text=RESULTS / "summary.txt",
    log:
        RESULTS / "logs/summary.log",
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("summary"),
    params:
        caption="The final regrets of each algorithm in each scenario, with 95% intervals.",
    shell:
        planned.command


rule report:
    """One page that holds everything."""
    input:
        scenarios=expand(RESULTS / "regret/{scenario}.nc", scenario=planned.names("scenario")),
        studies=expand(RESULTS / "transfer/{study}.nc", study=planned.names("study")),
        sweeps=expand(RESULTS / "sweeps/{sweep}.nc", sweep=planned.names("sweep")),
        coefficients=expand(RESULTS / "models/{study}.csv", study=planned.names("coefficients")),
        pictures=planned.paths("report", "pictures"),
    output:
        page=RESULTS / "report.html",
    log:
        RESULTS / "logs/report.log",
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("report"),
    shell:
        planned.command
