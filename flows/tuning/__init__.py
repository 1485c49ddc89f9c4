"""Tunes a solver on some instances, and tests it on others."""
