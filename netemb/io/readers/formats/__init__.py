"""A reader for each format. None of them decides what a column is for."""
