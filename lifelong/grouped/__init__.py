"""Models for a table of grouped rows: mixed models, boosted trees, their blend, and outside ones.

Users import the public classes from `lifelong.collective`, which lists every transfer method.
"""
