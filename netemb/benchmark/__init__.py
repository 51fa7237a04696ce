"""Grids of runs, the papers' presets and figures, and their tables."""
