# Both papers, with no download. Edit and run again: only what an edit affects is recomputed.
# docs/config.md lists every key, and examples/ has more configs.

output: results
seeds: [0, 1, 2, 3, 4]
keep_tasks: true # false deletes each task file (880 MB a seed here) once it is used

datasets:
  unit_sphere: {kind: linear, tasks: 1000, samples: 10000, dimension: 20, noise: 0.1}
  planted: {kind: planted, tasks: 60, samples: 24, dimension: 10, atoms: 3}

# Parul (2018): choose a representation for each task, and learn within it.
scenarios:
  easy:
    label: "Easy case: one representation is always best"
    dataset: unit_sphere
    representations: drop_one
    learner: {kind: ogd, radius: 1, lipschitz: 4}
    loss_bound: 0.05 # two representations' losses differ by about 1 / dimension at most
  worst_case:
    label: "Worst case: two representations take turns"
    dataset: unit_sphere
    representations: alternating
    learner: {kind: ogd, radius: 1, lipschitz: 4}
    loss_bound: 0.05

algorithms:
  ewa_ll: {}
  ftl: {}
  ftl_dp: {dropout: 0.5}
  adahedge: {}
  flipflop: {}

# Rostami and Eaton (2018): agents on a graph learn a shared dictionary.
transfer:
  planted:
    label: Agents that share a dictionary
    dataset: planted
    agents: 6
    methods: # a hyperparameter left out is tuned on training rows
      stl: {}
      ella: {}
      colla: {graph: line}
      gomtl: {}
