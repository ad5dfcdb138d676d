# Forgetting and its cure: the ten digits arrive two at a time. It needs no download.
# See results/forgetting/transfer/digits.png, and the heat maps in digits.forgetting.png.
output: results/forgetting
seeds: [0, 1, 2] # each seed is another order of the digits, and another split

datasets:
  digits: {classes_per_task: 2}

transfer:
  digits:
    dataset: digits
    methods:
      fine_tune: {}
      replay: {rows_per_class: 5}
      class_means: {}
      class_sums: {dimension: 1000} # a fifth of the default is plenty for 64 pixels
