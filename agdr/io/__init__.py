"""Files, locks, git and the cache."""
