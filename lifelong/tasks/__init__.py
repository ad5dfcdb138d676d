"""The task stream: its synthetic, published and tabular sources, and its NetCDF form."""
