# A table of your own. sales.csv is generated: 40 made-up shops that respond alike to price.
output: results/sales

datasets:
  sales: {kind: table, path: sales.csv, task_column: shop, target: revenue}

transfer:
  sales:
    dataset: sales
    methods: {stl: {}, pooled: {}, ella: {}, gomtl: {}, hierarchical: {}}

scenarios:
  features:
    dataset: sales
    representations:
      - identity
      - subsets: {price alone: [price], no weather: [price, adverts, day]}
