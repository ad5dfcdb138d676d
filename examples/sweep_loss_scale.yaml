# Where does the claim for FTL-DP hold? report.html gives a verdict at each point.
output: results/sweep_loss_scale

datasets:
  unit_sphere: {kind: linear, tasks: 1000, samples: 10000, dimension: 20}

scenarios:
  easy: {dataset: unit_sphere, representations: drop_one, learner: {lipschitz: 4}, loss_bound: 0.05}

algorithms: {ewa_ll: {}, ftl: {}, ftl_dp: {}}

sweeps:
  loss_bound:
    scenario: easy
    over:
      scenarios.easy.loss_bound: &bounds [0.05, 0.1, 0.2, 0.5, 1]
  reading:
    scenario: easy
    over:
      scenarios.easy.centre_losses: [true, false]
      scenarios.easy.loss_bound: *bounds
