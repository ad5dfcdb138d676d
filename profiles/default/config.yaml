# Snakemake applies this profile to every run of the Snakefile beside `profiles/`.
logger: lifelong # It shows one progress bar in place of Snakemake's account of every job.
scheduler: greedy # It is much quicker than the default for many small jobs.
quiet: [host] # The report records the versions that this banner would show.
rerun-incomplete: true
nolock: true # lifelong locks the results folder itself, with a lock that a kill releases.
