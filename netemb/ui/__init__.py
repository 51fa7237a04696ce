"""The dashboard: the frame, its state, and one view per page."""
