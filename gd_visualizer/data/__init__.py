"""Parsing of files and clipboard text into a Table, and conversion of a Table to a Dataset."""
