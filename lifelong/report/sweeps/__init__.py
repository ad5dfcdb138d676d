"""Sweeps: how a result depends on one or two settings."""

from lifelong.report.outputs import Figure, TableFile

AT_EACH_POINT = "The final value at each point of the sweep."

CURVES = Figure("sweep", "sweeps/{name}", "sweeps.figures:sweep_figure", AT_EACH_POINT)
RANKING = TableFile("sweep", "tables/{name}", "sweeps.tables:sweep_table", AT_EACH_POINT)
VALUES = TableFile(
    "sweep", "sweeps/{name}", "sweeps.tables:values_table", AT_EACH_POINT, formats=("csv",)
)
GROWTH = TableFile(
    "sweep",
    "sweeps/{name}.growth",
    "sweeps.tables:growth_table",
    "The exponent with which the final value grows.",
    when=lambda sweep: sweep.growth,
    formats=("csv",),
)
