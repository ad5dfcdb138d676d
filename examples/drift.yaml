# How fast should a prior forget? Meta-algorithms choose among memories, on tasks that change.
# figures/<scenario>.losses.png shows each memory's running mean loss.
output: results/drift
seeds: [0, 1, 2]

datasets:
  drifting: {kind: drifting, drift: 0.1}
  switching: {kind: drifting, drift: 0, switches: 3}

scenarios:
  drifting:
    dataset: drifting
    learner: ridge
    representations: &memories
      - identity
      - learned_prior
      - {learned_prior: {memory: 0.95}}
      - {learned_prior: {memory: 0.8}}
      - {learned_prior: {memory: 0.5}}
  switching: {dataset: switching, learner: ridge, representations: *memories}

algorithms: [adahedge, fixed_share]
