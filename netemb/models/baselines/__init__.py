"""The papers' rivals, as ordinary models."""
