# The thesis's comparison on 139 London schools of 22 to 251 pupils each.
# The learner's step and the loss bound are left to suit the data.
output: results/schools

datasets:
  schools: {kind: london_schools}

scenarios:
  schools: {dataset: schools, representations: drop_one}
