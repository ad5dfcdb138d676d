"""Tuning transfer methods, and scoring them on held-out rows."""

from lifelong import moved

moved.keep_old_paths({"evaluation.splits": "tasks.splits"})
