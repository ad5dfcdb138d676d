# The libraries of a job, for `snakemake --software-deployment-method conda`.
# lifelong itself comes from the installation that planned the run.
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - annotated-types>=0.7
  - jinja2>=3.1
  - matplotlib-base>=3.10.7
  - netcdf4>=1.7.2
  - numba>=0.65
  - numpy>=2.4.5
  - pandas>=3.0
  - pooch>=1.8
  - pyarrow>=17
  - python-calamine>=0.4
  - python-xxhash>=3.5
  - scikit-learn>=1.7.2
  - scipy>=1.15
  - tabulate>=0.9
  - threadpoolctl>=3.5
  - xarray>=2025.9
