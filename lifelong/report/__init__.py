"""From result files to figures, tables, verdicts and one page of them all.

The modules here are shared. Each folder is one subject, and `outputs` says how it declares what it
publishes.
"""

from lifelong import moved

moved.keep_old_paths(
    {
        "report.feedback_figure": "report.feedback.figures",
        "report.feedback_section": "report.feedback.section",
        "report.forecast_figure": "report.forecasts.figures",
        "report.forecast_section": "report.forecasts.section",
        "report.forecast_series": "report.forecasts.series",
        "report.forecast_tables": "report.forecasts.tables",
        "report.model_section": "report.models.section",
        "report.network_claims": "report.claims.network",
        "report.regrets": "report.scenarios.tables",
        "report.representations": "report.scenarios.representations",
        "report.scenario_figures": "report.scenarios.figures",
        "report.scenario_section": "report.scenarios.section",
        "report.study_advice": "report.studies.advice",
        "report.study_figures": "report.studies.figures",
        "report.study_scores": "report.studies.scores",
        "report.study_section": "report.studies.section",
        "report.study_tables": "report.studies.tables",
        "report.sweep": "report.sweeps.values report.words",
        "report.sweep_figures": "report.sweeps.figures",
        "report.sweep_section": "report.sweeps.section",
        "report.sweep_tables": "report.sweeps.tables",
        "report.thesis_claims": "report.claims.thesis",
    }
)
