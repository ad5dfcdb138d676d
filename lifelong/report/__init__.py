"""From result files to figures, tables, verdicts and one page of them all.

The modules here are shared. Each folder is one subject, and `outputs` says how it declares what it
publishes.
"""
