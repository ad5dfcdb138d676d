"""From result files to intervals, tables, figures, verdicts and one page of them all."""
