"""Panels for intervals and repeated samples."""
