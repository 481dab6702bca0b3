"""Included folders that have no declaration, such as the plugins and extensions of hosts."""
