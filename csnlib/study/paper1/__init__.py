"""Paper 1: the experiments, claims and figures of the hybrid method."""
