"""Panels of the maximum likelihood tab."""
