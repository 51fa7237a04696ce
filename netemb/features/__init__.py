"""Preprocessing that is fitted to one network and can be applied to another."""
