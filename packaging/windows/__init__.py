"""Builds and verifies the Windows setup program and portable zip."""
