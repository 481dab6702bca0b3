"""Included folders: the plugins and extensions of hosts, and what an included entry may run."""
