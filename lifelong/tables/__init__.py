"""From a user's file to a typed data frame. Only this package guesses what a cell means."""

from lifelong import moved

moved.keep_old_paths(
    {
        "tables.encoder": "features.encoder",
        "tables.encoding": "features.encoding",
        "tables.scaling": "features.scaling",
        "tables.seasons": "features.seasons",
        "tables.features": "tables.feature_columns",
        "tables.leaks": "propose.leaks",
        "tables.roles": "propose.roles",
        "tables.survey": "propose.survey",
    }
)
