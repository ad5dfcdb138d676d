# snakemake --profile profiles/slurm
# docs/cluster.md says how to adapt this to a site.
executor: slurm
jobs: 50 # in the queue at once
cores: 4 # the most that one job, or one group of small jobs, asks for
latency-wait: 60
retries: 1 # with twice the memory and time

group-components:
  regret: 50
  transfer: 10

# default-resources:
#   slurm_partition: compute
#   slurm_account: my_project

# squeue works everywhere. With accounting, sacct is kinder to the controller.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10
seconds-between-status-checks: 10
