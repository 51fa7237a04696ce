"""Splits, metrics, and the protocol for each kind of output."""
