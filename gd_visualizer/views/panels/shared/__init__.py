"""Panels that both tabs use."""
