"""Tables whose rows fall into tasks, with features and a target."""
