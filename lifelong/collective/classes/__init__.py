"""Methods for classes that arrive: each chooses among all classes so far, and is not told the task.

Users import them from `lifelong.collective`, which lists every transfer method.
"""
