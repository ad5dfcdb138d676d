FORMATS = planned.figure_formats


rule sweep:
    """The final value at each point of a sweep, from cache/regret/ or cache/transfer/."""
    input:
        planned.inputs("sweep"),
    output:
        gathered=RESULTS / "sweeps/{sweep}.nc",
    log:
        RESULTS / "logs/sweep-{sweep}.log",
    wildcard_constraints:
        sweep=planned.one_of("sweep"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("sweep"),
    params:
        worker=planned.worker,
    shell:
        WORK


rule figure:
    """A figure that a subject of lifelong/report/ declares, such as figures/easy."""
    input:
        planned.inputs("figure"),
    output:
        files=report(
            multiext(str(RESULTS / "{figure}"), *FORMATS),
            caption="../report/caption.rst",
            category=planned.category("figure"),
        ),
        for_the_page=[] if ".png" in FORMATS else RESULTS / "cache/previews/{figure}.png",
    log:
        RESULTS / "logs/figure-{figure}.log",
    wildcard_constraints:
        figure=planned.one_of("figure"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("figure"),
    params:
        caption=planned.argument("figure", "caption"),
        worker=planned.worker,
    shell:
        WORK


rule table:
    """A table that a subject of lifelong/report/ declares, such as tables/easy.tex."""
    input:
        planned.inputs("table"),
    output:
        file=report(
            RESULTS / "{table}",
            caption="../report/caption.rst",
            category=planned.category("table"),
        ),
    log:
        RESULTS / "logs/table-{table}.log",
    wildcard_constraints:
        table=planned.one_of("table"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("table"),
    params:
        caption=planned.argument("table", "caption"),
        worker=planned.worker,
    shell:
        WORK


rule summary:
    """The final regrets of all scenarios, and the answer that a run ends with."""
    input:
        planned.inputs("summary"),
    output:
        table=report(
            RESULTS / "summary.csv",
            caption="../report/caption.rst",
            category=planned.category("summary"),
        ),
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
        worker=planned.worker,
    shell:
        WORK


rule report:
    """One page that holds everything."""
    input:
        planned.inputs("report"),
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
    params:
        worker=planned.worker,
    shell:
        WORK


rule outdated:
    """A file that only an earlier config made is refused, so that no rule reads it."""
    input:
        planned.refuse_outdated,
    output:
        RESULTS / "{file}",
    wildcard_constraints:
        file=planned.outdated_files,
