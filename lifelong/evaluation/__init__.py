"""Tuning transfer methods, and scoring them on held-out rows."""
