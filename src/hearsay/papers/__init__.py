"""Reproductions of the two papers: Kochkina's networks and search, and both papers' tables."""
