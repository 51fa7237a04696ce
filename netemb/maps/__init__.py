"""Projections of embeddings, and their cache."""
