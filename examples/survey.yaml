# Table 1 of Rostami and Eaton (2018): 190 people's ratings of computers, dealt to 19 agents.
output: results/survey
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]

datasets:
  survey: {kind: computer_survey, standardize: false} # the features are all -1 or 1

transfer:
  survey:
    dataset: survey
    agents: 19
    train_fraction: 0.5
    baselines: [stl, handicapped_stl]
    methods:
      stl: {}
      handicapped_stl: {kind: stl, ridge: 0.001, penalise_intercept: true}
      pooled: {}
      ella: {}
      central_ella: {kind: ella, isolated: false}
      colla_line: {kind: colla, graph: line, rounds: 5}
      colla_star: {kind: colla, graph: star, rounds: 5}
      colla_random: {kind: colla, graph: random, rounds: 5}
      colla_complete: {kind: colla, graph: complete, rounds: 5}
      colla_converged: {kind: colla, graph: complete, rounds: 100}
      offline_colla: {graph: complete}
      gomtl: {}
      trace_norm: {}
      joint_features: {}
      hierarchical: {graph: line}
      hierarchical_star: {kind: hierarchical, graph: star}
      hierarchical_random: {kind: hierarchical, graph: random}
      hierarchical_complete: {kind: hierarchical, graph: complete}
