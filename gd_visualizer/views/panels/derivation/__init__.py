"""The panel that reveals a derivation."""
