"""Derivations that are revealed one line at a time."""
