# CoLLA over links that fail and agents that sleep. See transfer/unreliable.consensus.png.
# The hyperparameters are fixed, so that the networks differ in their faults or graphs alone.
output: results/unreliable_network

datasets:
  survey: {kind: computer_survey, standardize: false}

transfer:
  unreliable:
    dataset: survey
    agents: 19
    methods:
      reliable: &colla
        {kind: colla, graph: random, rounds: 200, ridge: 0.1, atoms: 3, sparsity: 0.5, shrinkage: 1}
      links_fail: {<<: *colla, link_failure: 0.5}
      links_change: {<<: *colla, link_failure: 0.5, link_lifetime: 20}
      agents_sleep: {<<: *colla, awake: 0.5}
      both: {<<: *colla, link_failure: 0.5, awake: 0.5}
      reliable_line: {<<: *colla, graph: line}
      reliable_star: {<<: *colla, graph: star}
      reliable_complete: {<<: *colla, graph: complete}
