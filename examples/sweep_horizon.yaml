# How does regret grow with the number of tasks? See sweeps/horizon.growth.csv.
# Tasks are shorter than the thesis's, to keep the files small; that leaves the gaps much the same.
output: results/sweep_horizon
keep_tasks: false

datasets:
  unit_sphere: {kind: linear, tasks: 1000, samples: 1000, dimension: 5}

scenarios:
  easy: {dataset: unit_sphere, representations: drop_one, learner: {lipschitz: 4}, loss_bound: 0.2}

algorithms: {ewa_ll: {}, ftl: {}, ftl_dp: {}, adahedge: {}}

sweeps:
  horizon:
    scenario: easy
    over:
      datasets.unit_sphere.tasks: [500, 1000, 2000, 4000, 8000, 16000]
    growth: true
