# The libraries of an `encode` job, for `snakemake --software-deployment-method conda`.
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - annotated-types>=0.7
  - netcdf4>=1.7.2
  - numpy>=2.4.5
  - pandas>=3.0
  - pooch>=1.8
  - pyarrow>=17
  - python-calamine>=0.4
  - python-xxhash>=3.5
  - pytorch-cpu
  - pip
  - pip:
      - sentence-transformers>=6.0 # Earlier versions run any code that a model's folder holds.
