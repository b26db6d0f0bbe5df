"""Text about a run: diagnosis, formulas, tables, scripts and summaries."""
