"""Colors, fonts, sizes and the style sheet."""
