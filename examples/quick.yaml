# The thesis's two scenarios at a size that takes seconds.
output: results/quick
seeds: [0, 1, 2]

datasets:
  unit_sphere: {kind: linear, tasks: 200, samples: 1000, dimension: 5}

scenarios:
  easy: {dataset: unit_sphere, representations: drop_one, learner: {lipschitz: 4}}
  worst_case: {dataset: unit_sphere, representations: alternating, learner: {lipschitz: 4}}
