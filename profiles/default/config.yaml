# Snakemake applies this profile to every run of the Snakefile beside `profiles/`.
scheduler: greedy # much quicker than the default for many small jobs
rerun-triggers: [mtime] # settings and code are in the files' names
quiet: [reason] # it is always the same: no file has that name yet
rerun-incomplete: true
nolock: true # lifelong locks the results folder itself, with a lock that a kill releases
