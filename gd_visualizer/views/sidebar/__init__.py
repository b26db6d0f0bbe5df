"""The forms that edit a Scene."""
