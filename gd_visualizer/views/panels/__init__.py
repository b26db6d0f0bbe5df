"""The plots, tables and formula pages."""
