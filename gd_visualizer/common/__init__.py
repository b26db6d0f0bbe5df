"""Errors, resources, translation, number formatting and atomic writes."""
