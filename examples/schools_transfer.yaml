# One agent learns 139 London schools' exam scores, a school at a time.
output: results/schools_transfer
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]

datasets:
  schools: {kind: london_schools}

transfer:
  schools:
    dataset: schools
    methods: {stl: {}, pooled: {}, ella: {}, gomtl: {}, hierarchical: {}}
