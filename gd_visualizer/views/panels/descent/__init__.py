"""Panels of the gradient descent tab."""
