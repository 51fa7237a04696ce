"""The Compare page: two models on one network, over several seeds."""

from netemb.ui.compare.page import show

__all__ = ["show"]
