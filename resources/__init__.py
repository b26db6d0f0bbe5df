"""Fonts, examples, lessons and translations that ship with the app."""
