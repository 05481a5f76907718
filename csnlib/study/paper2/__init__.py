"""Paper 2: the biased random walk."""
