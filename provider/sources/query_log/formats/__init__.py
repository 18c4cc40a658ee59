"""Each module turns one kind of log into events."""
