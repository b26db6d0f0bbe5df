"""Panels for a model with a prior."""
