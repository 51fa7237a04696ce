"""The Data page."""

from netemb.ui.data.page import show

__all__ = ["show"]
