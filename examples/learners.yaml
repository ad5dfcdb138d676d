# Other learners and losses within tasks, and other families of representations.
output: results/learners
seeds: [0, 1, 2]

datasets:
  numbers: {kind: linear, tasks: 100, samples: 200, dimension: 3}
  labels: {kind: linear, tasks: 100, samples: 200, dimension: 3, classification: true}

scenarios:
  ridge: {dataset: numbers, learner: ridge}
  ewa: {dataset: numbers, learner: {kind: ewa, predictors: 500}}
  absolute: {dataset: numbers, loss: absolute}
  logistic: {dataset: labels, learner: {radius: 5}}
  families:
    dataset: numbers
    representations:
      - identity
      - {subsets: {first: [x1], first two: [x1, x2]}}
      - {kind: random_projections, count: 4, dimension: 2}

algorithms: {ewa_ll: {}, ftl: {}, adahedge: {}}
