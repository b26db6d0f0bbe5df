"""Builds and verifies the Debian package."""
