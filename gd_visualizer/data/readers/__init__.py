"""Parsers for files and typed text."""
