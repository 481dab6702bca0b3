"""Host-neutral declarations, the kinds of entry in them, and each host's data."""
