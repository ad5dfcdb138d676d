"""Partial feedback: regret against the share of losses seen, over all scenarios."""

from lifelong.report.outputs import Figure

SHARE_SEEN = Figure(
    "scenario",
    "figures/feedback/share_seen",
    "feedback.figures:feedback_figure",
    "Each algorithm's final meta-regret against the share of all losses that it saw.",
    when=lambda scenario: scenario.hides_losses,
)
