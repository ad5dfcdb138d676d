"""Combining a table of forecasts: its schedule, the algorithms' kernels, intervals and scores."""
