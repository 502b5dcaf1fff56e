"""Comparisons in bulk: killable workers, the cluster, and result folders. The public names are in `verify`."""
