# The field's baselines on three published data sets, each tuned online.
# tables/<scenario>.md has each method's mean loss, and its gain on learning alone.
output: results/rivals
seeds: [0, 1, 2]

datasets:
  survey: {kind: computer_survey}
  schools: {kind: london_schools}
  landmine: {kind: landmine}

scenarios:
  survey:
    dataset: survey
    methods: &baselines [alone, reptile, biased_regularisation, aruba, learned_prior]
  schools: {dataset: schools, methods: *baselines}
  landmine: {dataset: landmine, methods: *baselines}
