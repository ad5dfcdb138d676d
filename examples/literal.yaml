# The thesis read literally: the algorithms get the raw losses, and C = 1.
# To reuse the default run's task and loss files, add `--config output=results`.
output: results/literal

datasets:
  unit_sphere: {kind: linear, tasks: 1000, samples: 10000, dimension: 20, noise: 0.1}

scenarios:
  easy:
    dataset: unit_sphere
    representations: drop_one
    learner: {kind: ogd, radius: 1, lipschitz: 4}
    loss_bound: 1
    centre_losses: false
  worst_case:
    dataset: unit_sphere
    representations: alternating
    learner: {kind: ogd, radius: 1, lipschitz: 4}
    loss_bound: 1
    centre_losses: false
