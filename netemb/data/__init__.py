"""Where networks come from: the catalogue, the built-in ones, and stored copies."""
