"""Modeless dialogs."""
