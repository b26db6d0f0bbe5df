"""Panels for a penalized regression."""
