# Each plug-in of plug_ins.py, beside built-in rivals. docs/adding-an-algorithm.md explains them.
output: results/plug_ins
seeds: [0, 1]

datasets:
  drifting: {tasks: 40}
  differing: {kind: two_level, agents: 6, tasks: 30, agent_spread: 0.3}

scenarios:
  own:
    dataset: drifting
    learner: "plug_ins.py:Sign"
    representations: [identity, "plug_ins.py:squares", "plug_ins.py:Recent"]
    algorithms: {ewa_ll: {}, forgetful: {kind: "plug_ins.py:Forgetful", memory: 0.9}}
  costly:
    losses: {kind: gap, tasks: 200}
    feedback: bandit
    algorithms: {exp3: {}, greedy: {kind: "plug_ins.py:Greedy"}}

transfer:
  agents:
    dataset: differing
    methods:
      stl: {}
      toward: {kind: "plug_ins.py:TowardTheMean"}
      gossip: {kind: "plug_ins.py:Gossip", graph: star, link_failure: 0.3}
