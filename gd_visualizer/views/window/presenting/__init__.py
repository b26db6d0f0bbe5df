"""Presentation mode: remote keys, the pointer and pen, and the second screen."""
