"""The map of Train, Explore and Compare. It stays mounted, fetches each array once, and reports only gestures."""

from netemb.ui.live_map.component import show, show_gestures, show_placeholder
from netemb.ui.live_map.emphasis import emphasis_of

__all__ = ["emphasis_of", "show", "show_gestures", "show_placeholder"]
