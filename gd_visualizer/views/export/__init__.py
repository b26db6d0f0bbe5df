"""Off-screen rendering and the export formats."""
