# Ten handwritten digits, which each task turns three degrees further. Nothing is downloaded.
# A start that is fitted to all earlier tasks falls behind, and one that forgets keeps up.
output: results/turning_digits
seeds: [0, 1, 2]

datasets:
  turning: {kind: digits, turn: 3}

scenarios:
  turning:
    dataset: turning
    methods:
      alone: {}
      reptile: {}
      steady: {kind: reptile, memory: 1, label: "Reptile, never forgetting"}
      aruba: {}
