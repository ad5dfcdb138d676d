"""Beliefs over a task's weights, and the fitting of the Gaussian prior that related tasks share.

`posterior` is the one calculation beneath three fits of that prior. `reml` has all tasks at hand
(for `mixed`), `online` takes them as they arrive (for `learned_prior`), and `belief` is one agent's
part of a fit across a network (for `hierarchical`).
"""
