# The lowest priority: a task file is used, and perhaps deleted, before another is written.
rule tasks:
    """One seed's tasks."""
    input:
        session.inputs(),
    output:
        session.cached("tasks") if session.plan.keep_tasks else temp(session.cached("tasks")),
    log:
        session.log(),
    priority: 0
    resources:
        **session.resources(),
    params:
        command=session.command(),
    shell:
        "{params.command}"
