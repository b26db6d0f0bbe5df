"""Builds and verifies the macOS disk image."""
