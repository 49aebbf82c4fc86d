"""Several daemons as one service. docs/cluster.md tells how the parts work together."""
