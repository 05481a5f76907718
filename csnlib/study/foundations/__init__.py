"""What both papers share: the network, the data and the evaluation."""
