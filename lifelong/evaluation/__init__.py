"""Tuning transfer methods, and scoring them on held-out rows."""

from lifelong.moved import keep_old_paths

keep_old_paths({"evaluation.splits": "tasks.splits"})
