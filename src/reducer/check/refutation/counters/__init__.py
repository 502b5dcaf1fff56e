"""The argument "counters". docs/search-counters.md gives the reason for each rule."""
