rule transfer:
    """One transfer method, tuned and scored on one seed's split."""
    input:
        session.inputs(),
    output:
        session.cached("transfer"),
    log:
        session.log(),
    priority: 1
    group:
        "transfer"
    resources:
        **session.resources(),
    params:
        command=session.command(),
    shell:
        "{params.command}"
