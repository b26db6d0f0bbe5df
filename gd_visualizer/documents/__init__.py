"""Lesson and recovery files, built-in examples, data sources and edits."""
