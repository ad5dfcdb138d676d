rule losses:
    """One scenario's task x representation loss matrix for one seed."""
    input:
        session.inputs(),
    output:
        session.cached("losses"),
    log:
        session.log(),
    priority: 2
    threads: session.threads
    resources:
        **session.resources(),
    params:
        command=session.command(),
    shell:
        "{params.command}"


rule regret:
    """One meta-algorithm on one loss matrix."""
    input:
        session.inputs(),
    output:
        session.cached("regret"),
    log:
        session.log(),
    group:
        "regret"
    resources:
        **session.resources(),
    params:
        command=session.command(),
    shell:
        "{params.command}"
