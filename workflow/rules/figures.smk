# Each folder has one rule for all its figures, which the subjects in lifelong/report/ declare.
# These rules run lifelong/pipeline/steps/figure.py.


rule regret_figure:
    """A scenario's regrets, and any further figure as <scenario>.<what>."""
    input:
        gathered=expand(
            RESULTS / "regret/{scenario}.nc",
            scenario=planned.upstream("regret_figure", "gathered"),
        ),
    output:
        files=report(
            multiext(str(RESULTS / "figures/{figure}"), *planned.suffixes("regret_figure")),
            caption="../report/caption.rst",
            category="Scenarios",
        ),
    log:
        RESULTS / "logs/regret_figure-{figure}.log",
    wildcard_constraints:
        figure=planned.one_of("regret_figure"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("regret_figure"),
    params:
        caption=planned.argument("regret_figure", "caption"),
    shell:
        planned.command


rule weights_figure:
    """The weight that each algorithm gives each representation."""
    input:
        gathered=expand(
            RESULTS / "regret/{scenario}.nc",
            scenario=planned.upstream("weights_figure", "gathered"),
        ),
    output:
        files=report(
            multiext(
                str(RESULTS / "figures/weights/{figure}"), *planned.suffixes("weights_figure")
            ),
            caption="../report/caption.rst",
            category="Scenarios",
        ),
    log:
        RESULTS / "logs/weights_figure-{figure}.log",
    wildcard_constraints:
        figure=planned.one_of("weights_figure"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("weights_figure"),
    params:
        caption=planned.argument("weights_figure", "caption"),
    shell:
        planned.command


rule feedback_figure:
    """Figures of partial feedback, over all scenarios."""
    input:
        gathered=expand(
            RESULTS / "regret/{scenario}.nc",
            scenario=planned.upstream("feedback_figure", "gathered"),
        ),
    output:
        files=report(
            multiext(
                str(RESULTS / "figures/feedback/{figure}"), *planned.suffixes("feedback_figure")
            ),
            caption="../report/caption.rst",
            category="Scenarios",
        ),
    log:
        RESULTS / "logs/feedback_figure-{figure}.log",
    wildcard_constraints:
        figure=planned.one_of("feedback_figure"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("feedback_figure"),
    params:
        caption=planned.argument("feedback_figure", "caption"),
    shell:
        planned.command


rule forecast_figure:
    """The figures of a scenario that combines forecasts."""
    input:
        gathered=expand(
            RESULTS / "regret/{scenario}.nc",
            scenario=planned.upstream("forecast_figure", "gathered"),
        ),
    output:
        files=report(
            multiext(str(RESULTS / "forecasts/{figure}"), *planned.suffixes("forecast_figure")),
            caption="../report/caption.rst",
            category="Scenarios",
        ),
    log:
        RESULTS / "logs/forecast_figure-{figure}.log",
    wildcard_constraints:
        figure=planned.one_of("forecast_figure"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("forecast_figure"),
    params:
        caption=planned.argument("forecast_figure", "caption"),
    shell:
        planned.command


rule study_figure:
    """A study's learning curves, and further figures such as <study>.traffic."""
    input:
        gathered=expand(
            RESULTS / "transfer/{study}.nc", study=planned.upstream("study_figure", "gathered")
        ),
    output:
        files=report(
            multiext(str(RESULTS / "transfer/{figure}"), *planned.suffixes("study_figure")),
            caption="../report/caption.rst",
            category="Transfer",
        ),
    log:
        RESULTS / "logs/study_figure-{figure}.log",
    wildcard_constraints:
        figure=planned.one_of("study_figure"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("study_figure"),
    params:
        caption=planned.argument("study_figure", "caption"),
    shell:
        planned.command


rule sweep_figure:
    """A sweep's values against its settings."""
    input:
        gathered=expand(
            RESULTS / "sweeps/{sweep}.nc", sweep=planned.upstream("sweep_figure", "gathered")
        ),
    output:
        files=report(
            multiext(str(RESULTS / "sweeps/{figure}"), *planned.suffixes("sweep_figure")),
            caption="../report/caption.rst",
            category="Sweeps",
        ),
    log:
        RESULTS / "logs/sweep_figure-{figure}.log",
    wildcard_constraints:
        figure=planned.one_of("sweep_figure"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("sweep_figure"),
    params:
        caption=planned.argument("sweep_figure", "caption"),
    shell:
        planned.command


rule preview:
    """A figure for the page to show, if the config's formats do not include PNG."""
    input:
        gathered=planned.paths("preview", "gathered"),
    output:
        files=RESULTS / "cache/previews/{figure}.png",
    log:
        RESULTS / "logs/preview-{figure}.log",
    wildcard_constraints:
        figure=planned.one_of("preview"),
    group:
        "publish"
    conda:
        "../envs/lifelong.yaml"
    resources:
        **planned.resources("preview"),
    shell:
        planned.command
