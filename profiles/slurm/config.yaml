# snakemake --profile profiles/slurm
# docs/cluster.md says how to adapt this to a site.
executor: slurm
jobs: 50 # in the queue at once
cores: 4 # the most that one job asks for
latency-wait: 60
retries: 1 # with twice the memory and time

group-components:
  regret: 50
  transfer: 10

# SLURM runs a group's jobs one after another. With one slot, the group's request says so too.
resources:
  slot: 1
set-resource-scopes:
  slot: local

# When one job of a group fails, keep the others' files. No job leaves a half-written one.
keep-incomplete: true

# default-resources:
#   slurm_partition: compute
#   slurm_account: my_project

# squeue needs no accounting, but SLURM's MinJobAge must be over 200 s, as its default is. With
# accounting, sacct has no such limit and is kinder to the controller.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10
seconds-between-status-checks: 10
