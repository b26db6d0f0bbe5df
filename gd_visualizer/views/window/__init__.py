"""The main window, with its commands, bars and dialogs."""
