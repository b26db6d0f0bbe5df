"""Panels for a classifier."""
