"""Modules that all platforms share, and maintenance scripts."""
