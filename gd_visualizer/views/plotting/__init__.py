"""How panels draw: axes, pens, paths and formulas."""
