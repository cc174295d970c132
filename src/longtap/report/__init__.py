"""One HTML file that shows what happened in a run. It is a view of the journal and of nothing else."""

from longtap.report.writing import write_report

__all__ = ["write_report"]
