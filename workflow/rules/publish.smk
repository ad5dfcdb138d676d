# Published files have fixed names. Each job also writes a stamp with a hashed name, which shows
# that its files are those of the present config. Wildcards cannot tie the two together, so each
# job has a rule of its own.

CATEGORIES = {
    "scenario_figures": "Scenarios",
    "study": "Transfer",
    "study_figures": "Transfer",
    "sweep_values": "Sweeps",
    "sweep_figure": "Sweeps",
    "summary": "Summary",
}


def reported(job, path):
    """Pictures and tables also go into `snakemake --report`."""
    if not path.endswith((".png", ".csv")):
        return path
    return report(path, caption=f"../report/{job.step}.rst", category=CATEGORIES[job.step])


for job in session.plan.jobs.values():
    if job.stamp:

        rule:
            name:
                job.rule
            input:
                session.inputs(job),
            output:
                [reported(job, path) for path in job.outputs],
                job.stamp,
            log:
                session.log(job),
            group:
                "publish"
            resources:
                **session.resources(job),
            params:
                command=session.command(job),
            shell:
                "{params.command}"
