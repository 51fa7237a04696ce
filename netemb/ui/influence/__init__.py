"""The Influence page: predictions from a few known labels, and who influenced whom."""

from netemb.ui.influence.page import show

__all__ = ["show"]
