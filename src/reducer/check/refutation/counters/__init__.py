"""The argument "counters", for deep columns under a thin top."""
