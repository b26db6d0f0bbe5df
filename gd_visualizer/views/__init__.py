"""The window. Panels draw the current state and ask for a changed Scene."""
