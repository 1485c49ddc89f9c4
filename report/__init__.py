"""Marts and results, drawn as pages. Data frames in, text out."""
