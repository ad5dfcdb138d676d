# How many rounds does CoLLA need on each graph?
output: results/sweep_rounds

datasets:
  survey: {kind: computer_survey, standardize: false}

transfer:
  survey:
    dataset: survey
    agents: 19
    methods:
      colla: {ridge: 0.1, atoms: 3, sparsity: 0.5, shrinkage: 1}

sweeps:
  rounds:
    study: survey
    over:
      transfer.survey.methods.colla.graph: [line, star, random, complete]
      transfer.survey.methods.colla.rounds: [1, 2, 5, 20, 100]
