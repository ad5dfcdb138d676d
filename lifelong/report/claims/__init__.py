"""The two papers' claims, and the verdicts that a run gives on them."""

from lifelong.report.claims.verdicts import Claim, Inequality, Quantity

__all__ = ["Claim", "Inequality", "Quantity"]
