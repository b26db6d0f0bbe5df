"""The optimizer's worker thread and other background tasks."""
