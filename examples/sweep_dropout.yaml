# The dropout rate, which the thesis does not state.
output: results/sweep_dropout

datasets:
  unit_sphere: {kind: linear, tasks: 1000, samples: 10000, dimension: 20}

scenarios:
  easy: {dataset: unit_sphere, representations: drop_one, learner: {lipschitz: 4}, loss_bound: 0.05}
  worst_case:
    {dataset: unit_sphere, representations: alternating, learner: {lipschitz: 4}, loss_bound: 0.05}

algorithms: {ewa_ll: {}, ftl: {}, ftl_dp: {}}

sweeps:
  easy: {scenario: easy, over: &rates {algorithms.ftl_dp.dropout: [0, 0.1, 0.3, 0.5, 0.7, 0.9]}}
  worst_case: {scenario: worst_case, over: *rates}
