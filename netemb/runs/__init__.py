"""From a spec to a fitted and scored model, and the store that keeps it."""
