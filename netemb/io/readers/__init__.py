"""Reading users' files. Each format becomes a Draft, and `assemble` makes a Network and a report of it."""
