"""Mutable application state: the session, undo history, playback and background tasks."""
