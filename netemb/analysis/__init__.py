"""Scores, reconstruction and projections: arrays in, arrays out."""
