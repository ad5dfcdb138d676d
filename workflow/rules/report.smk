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
        "{params.worker} {log:q} {threads}"


rule publish_figure:
    """A figure that a subject of lifelong/report/ declares, such as figures/easy."""
    input:
        planned.inputs("publish_figure"),
    output:
        files=report(
            multiext(str(RESULTS / "{figure}"), *planned.figure_formats),
            caption="../report/caption.rst",
            category=planned.category("publish_figure"),
        ),
        for_the_page=(
            [] if ".png" in planned.figure_formats else RESULTS / "cache/previews/{figure}.png"
        ),
    log:
        RESULTS / "logs/publish_figure-{figure}.log",
    wildcard_constraints:
        figure=planned.one_of("publish_figure"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("publish_figure"),
    params:
        caption=planned.argument("publish_figure", "caption"),
        worker=planned.worker,
    shell:
        "{params.worker} {log:q} {threads}"


rule publish_table:
    """A table that a subject of lifelong/report/ declares, such as tables/easy.tex."""
    input:
        planned.inputs("publish_table"),
    output:
        file=report(
            RESULTS / "{table}",
            caption="../report/caption.rst",
            category=planned.category("publish_table"),
        ),
    log:
        RESULTS / "logs/publish_table-{table}.log",
    wildcard_constraints:
        table=planned.one_of("publish_table"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("publish_table"),
    params:
        caption=planned.argument("publish_table", "caption"),
        worker=planned.worker,
    shell:
        "{params.worker} {log:q} {threads}"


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
        "{params.worker} {log:q} {threads}"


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
        "{params.worker} {log:q} {threads}"


rule refuse_outdated_file:
    """A file that only an earlier config made is refused, so that no rule reads it."""
    input:
        planned.refuse_outdated,
    output:
        RESULTS / "{file}",
    wildcard_constraints:
        file=planned.outdated_files,
