"""Kernels on sparse graphs and rows of vectors: arrays in, arrays out."""
