"""From a user's file to a typed data frame. Only this package guesses what a cell means."""
