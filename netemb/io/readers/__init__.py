"""Reading users' files, in two steps.

`detect` names the format, whose reader in `formats/` gives a Draft: names, ends, and the other columns as text.
`link_columns` and `node_columns` then give each column its role, and `assemble` makes a Network and its report.
"""
