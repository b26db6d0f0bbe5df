"""The panels of the tab that minimizes a typed function."""
