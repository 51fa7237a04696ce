"""The Explore page: one run's map beside the network's own, and what is selected on them."""

from netemb.ui.explore.page import show

__all__ = ["show"]
