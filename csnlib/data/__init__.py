"""The coupled network, its splits, and where networks come from."""
