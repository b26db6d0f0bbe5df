"""The grid of cards that holds the panels."""
