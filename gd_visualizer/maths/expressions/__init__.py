"""Typed functions of one or two variables: text → tokens → syntax tree → derivatives → code."""
