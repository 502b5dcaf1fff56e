"""The argument "chambers". docs/search-chambers.md gives the reason for each rule."""
