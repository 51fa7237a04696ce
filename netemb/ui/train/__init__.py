"""The Train page: from a choice of network and models to a picture of each."""

from netemb.ui.train.page import show

__all__ = ["show"]
