"""The one record of a run. Prompts, results, resume and reports are all views of it."""
