"""Where the papers and their data disagree, and the readings that might explain it."""
