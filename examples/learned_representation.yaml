# A feature map learned from past tasks, against learning each task alone (`identity`).
# report.html gives the paired difference of their mean losses.
output: results/learned_representation

datasets:
  low_rank: {kind: linear, tasks: 300, samples: 50, dimension: 20, rank: 2}
  schools: {kind: london_schools}
  survey: {kind: computer_survey}

scenarios:
  low_rank: {dataset: low_rank, representations: [identity, learned]}
  schools: {dataset: schools, representations: [identity, learned]}
  survey: {dataset: survey, representations: [identity, learned]}

algorithms: {ewa_ll: {}, adahedge: {}}
