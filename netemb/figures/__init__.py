"""From data to plotly figures, in one theme."""
