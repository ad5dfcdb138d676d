"""A typed frame as numbers, by dtype alone."""
