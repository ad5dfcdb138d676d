"""Beliefs over a task's weights, and the fitting of the Gaussian prior that related tasks share."""
