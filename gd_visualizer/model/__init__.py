"""Frozen values that describe a scene and a lesson."""
