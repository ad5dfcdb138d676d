"""The container of a stream's rows, its NetCDF file, and the ways of cutting it into folds."""
