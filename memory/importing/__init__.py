"""Taking in memories from a file. The whole file is checked before any is stored."""
